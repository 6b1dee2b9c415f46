// Reserving addresses, and mapping physical memory to them.
#include "simulator/api/driver/front.hpp"
#include "simulator/device/memory/mappings.hpp"

using namespace warpwise;
using namespace warpwise::device;
using namespace warpwise::driver;

namespace {

int device_at(Call& call, const CUmemLocation& location) {
  call.require(location.type != CU_MEM_LOCATION_TYPE_INVALID, "its location has no type");
  if (location.type != CU_MEM_LOCATION_TYPE_DEVICE) call.unsupported("mapping the host's memory");
  return location.id;
}

void require_no_flags(Call& call, unsigned long long flags) {
  call.require(flags == 0, "its flags are not 0");
}

}  // namespace

CUresult cuMemGetAllocationGranularity(size_t* granularity, const CUmemAllocationProp* properties,
                                       CUmemAllocationGranularity_flags /*which*/) {
  return after_init(__func__, [&](Call& call) {
    call.require(properties != nullptr, "its properties are null");
    call.give(granularity, kMappingGranularity);
  });
}

// The driver too may pass over the address that the program would prefer.
CUresult cuMemAddressReserve(CUdeviceptr* address, size_t bytes, size_t alignment,
                             CUdeviceptr /*preferred*/, unsigned long long flags) {
  return after_init(__func__, [&](Call& call) {
    require_no_flags(call, flags);
    call.give(address, 0);
    *address = reserve_addresses(call, bytes, alignment);
  });
}

CUresult cuMemAddressFree(CUdeviceptr address, size_t bytes) {
  return after_init(__func__, [&](Call& call) { free_addresses(call, address, bytes); });
}

CUresult cuMemCreate(CUmemGenericAllocationHandle* handle, size_t bytes,
                     const CUmemAllocationProp* properties, unsigned long long flags) {
  return after_init(__func__, [&](Call& call) {
    require_no_flags(call, flags);
    call.require(handle != nullptr && properties != nullptr, "an argument is null");
    call.require(properties->type == CU_MEM_ALLOCATION_TYPE_PINNED,
                 "its type is not CU_MEM_ALLOCATION_TYPE_PINNED");
    *handle =
        address_of(create_physical_memory(call, {device_at(call, properties->location), bytes,
                                                 properties->allocFlags.compressionType != 0}));
  });
}

CUresult cuMemGetAllocationPropertiesFromHandle(CUmemAllocationProp* properties,
                                                CUmemGenericAllocationHandle handle) {
  return after_init(__func__, [&](Call& call) {
    const PhysicalMemory& memory = physical_memory_of(call, as_pointer(handle));
    CUmemAllocationProp found{};
    found.type = CU_MEM_ALLOCATION_TYPE_PINNED;
    found.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
    found.location.id = memory.device;
    if (memory.is_compressible) found.allocFlags.compressionType = CU_MEM_ALLOCATION_COMP_GENERIC;
    call.give(properties, found);
  });
}

CUresult cuMemRelease(CUmemGenericAllocationHandle handle) {
  return after_init(__func__,
                    [&](Call& call) { release_physical_memory(call, as_pointer(handle)); });
}

CUresult cuMemMap(CUdeviceptr address, size_t bytes, size_t offset,
                  CUmemGenericAllocationHandle handle, unsigned long long flags) {
  return after_init(__func__, [&](Call& call) {
    require_no_flags(call, flags);
    call.require(offset == 0, "its offset is not 0", Error::not_supported);
    map_memory(call, address, bytes, as_pointer(handle));
  });
}

CUresult cuMemUnmap(CUdeviceptr address, size_t bytes) {
  return after_init(__func__, [&](Call& call) { unmap_memory(call, address, bytes); });
}

CUresult cuMemSetAccess(CUdeviceptr address, size_t bytes, const CUmemAccessDesc* accesses,
                        size_t count) {
  return after_init(__func__, [&](Call& call) {
    call.require(accesses != nullptr && count != 0, "its list is empty");
    for (size_t i = 0; i < count; ++i) {
      set_mapped_access(call, address, bytes, device_at(call, accesses[i].location),
                        accesses[i].flags != CU_MEM_ACCESS_FLAGS_PROT_NONE);
    }
  });
}
