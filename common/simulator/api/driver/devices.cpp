// Starting the driver, and what a device says about itself.
#include <fmt/format.h>

#include <cstdio>

#include "simulator/api/cudart/properties.hpp"
#include "simulator/api/driver/front.hpp"
#include "simulator/device/context_handles.hpp"
#include "simulator/device/contexts.hpp"

using namespace warpwise;
using namespace warpwise::device;
using namespace warpwise::driver;

namespace {

cudaDeviceProp described(Call& call, CUdevice device) {
  call.require_device(device);
  return cudart::properties_of(call.profile(), device);
}

void give_text(Call& call, char* buffer, int room, const std::string& text) {
  call.require(buffer != nullptr && room > 0, "there is no room for its result");
  std::snprintf(buffer, room, "%s", text.c_str());
}

}  // namespace

CUresult cuInit(unsigned flags) {
  return at_any_time(__func__, [&](Call& call) {
    call.require(flags == 0, "its flags are not 0");
    initialise(call);
  });
}

CUresult cuDriverGetVersion(int* version) {
  return at_any_time(__func__, [&](Call& call) { call.give(version, CUDA_VERSION); });
}

CUresult cuDeviceGetCount(int* count) {
  return after_init(__func__, [&](Call& call) { call.give(count, device_count(call)); });
}

CUresult cuDeviceGet(CUdevice* device, int number) {
  return after_init(__func__, [&](Call& call) {
    call.require_device(number);
    call.give(device, number);
  });
}

CUresult cuDeviceGetName(char* name, int room, CUdevice device) {
  return after_init(__func__,
                    [&](Call& call) { give_text(call, name, room, described(call, device).name); });
}

CUresult cuDeviceGetPCIBusId(char* id, int room, CUdevice device) {
  return after_init(__func__, [&](Call& call) {
    const cudaDeviceProp card = described(call, device);
    give_text(call, id, room, fmt::format("0000:{:02X}:{:02X}.0", card.pciBusID, card.pciDeviceID));
  });
}

CUresult cuDeviceGetUuid_v2(CUuuid* uuid, CUdevice device) {
  return after_init(__func__, [&](Call& call) { call.give(uuid, described(call, device).uuid); });
}
WARPWISE_ALSO_FIRST_VERSION(cuDeviceGetUuid);

CUresult cuDeviceTotalMem(size_t* bytes, CUdevice device) {
  return after_init(__func__,
                    [&](Call& call) { call.give(bytes, described(call, device).totalGlobalMem); });
}

CUresult cuDeviceComputeCapability(int* major, int* minor, CUdevice device) {
  return after_init(__func__, [&](Call& call) {
    call.give(major, described(call, device).major);
    call.give(minor, described(call, device).minor);
  });
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
  return after_init(__func__, [&](Call& call) {
    call.give(value, cudart::attribute_of(call, device, attribute));
  });
}

CUresult cuDeviceCanAccessPeer(int* can_access, CUdevice device, CUdevice peer) {
  return after_init(__func__, [&](Call& call) {
    call.require_device(device);
    call.require_device(peer);
    call.give(can_access, device != peer);
  });
}
