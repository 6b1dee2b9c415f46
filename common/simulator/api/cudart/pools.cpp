// Stream-ordered allocation, and pools.
#include "simulator/device/memory/pools.hpp"
#include "simulator/api/cudart/conversions.hpp"
#include "simulator/api/cudart/front.hpp"
#include "simulator/device/streams/streams.hpp"

using namespace warpwise;
using namespace warpwise::cudart;
using namespace warpwise::device;

namespace {

// The three reuse policies are of type int, the other attributes 64 bits wide.
bool is_reuse_policy(Call& call, cudaMemPoolAttr attribute, const void* value) {
  call.require(value != nullptr, "the pointer to the value is null");
  if (attribute < cudaMemPoolReuseFollowEventDependencies || attribute > cudaMemPoolAttrUsedMemHigh)
    call.unsupported("this cudaMemPoolAttr");
  return attribute < cudaMemPoolAttrReleaseThreshold;
}

// A simulated pool keeps nothing in reserve.
bool is_current_use(cudaMemPoolAttr attribute) {
  return attribute == cudaMemPoolAttrUsedMemCurrent ||
         attribute == cudaMemPoolAttrReservedMemCurrent;
}

bool& reuse_policy(Pool& pool, cudaMemPoolAttr attribute) {
  return pool.reuse_policies[attribute - cudaMemPoolReuseFollowEventDependencies];
}

std::uint64_t& byte_count(Pool& pool, cudaMemPoolAttr attribute) {
  if (is_current_use(attribute)) return pool.used_bytes;
  if (attribute == cudaMemPoolAttrReleaseThreshold) return pool.release_threshold;
  return attribute == cudaMemPoolAttrUsedMemHigh ? pool.peak_used_bytes : pool.peak_reserved_bytes;
}

}  // namespace

cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t handle) {
  return api(__func__, [&](Call& call) {
    Stream& stream = stream_of(call, handle);
    allocate_in_stream(call, pointer, bytes, current_pool(call, stream.device), stream);
  });
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t stream) {
  return api(__func__, [&](Call& call) {
    allocate_in_stream(call, pointer, bytes, pool, stream_of(call, stream));
  });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t handle) {
  return api(__func__, [&](Call& call) { free_in_stream(call, pointer, stream_of(call, handle)); });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  return api(__func__, [&](Call& call) { call.give(pool, default_pool(call, device)); });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
  return api(__func__, [&](Call& call) { call.give(pool, current_pool(call, device)); });
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  return api(__func__, [&](Call& call) { choose_pool(call, device, pool); });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  return api(__func__, [&](Call& call) {
    call.require(properties && properties->allocType != cudaMemAllocationTypeInvalid &&
                     properties->location.type != cudaMemLocationTypeInvalid,
                 "its properties lack allocType or location.type");
    if (properties->allocType != cudaMemAllocationTypePinned ||
        properties->location.type != cudaMemLocationTypeDevice)
      call.unsupported("pools of host or managed memory");
    call.give(pool, create_pool(call, properties->location.id, properties->maxSize));
  });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return api(__func__, [&](Call& call) { destroy_pool(call, pool); });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t handle, cudaMemPoolAttr attribute, void* value) {
  return api(__func__, [&](Call& call) {
    Pool& pool = pool_of(call, handle);
    if (is_reuse_policy(call, attribute, value)) {
      call.give(static_cast<int*>(value), reuse_policy(pool, attribute));
    } else {
      call.give(static_cast<std::uint64_t*>(value), byte_count(pool, attribute));
    }
  });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t handle, cudaMemPoolAttr attribute, void* value) {
  return api(__func__, [&](Call& call) {
    Pool& pool = pool_of(call, handle);
    call.require(!is_current_use(attribute), "the attribute can only be read");
    if (is_reuse_policy(call, attribute, value)) {
      reuse_policy(pool, attribute) = *static_cast<int*>(value) != 0;
    } else if (attribute == cudaMemPoolAttrReleaseThreshold) {
      pool.release_threshold = *static_cast<std::uint64_t*>(value);
    } else {
      call.require(*static_cast<std::uint64_t*>(value) == 0, "a peak can only be reset to 0");
      byte_count(pool, attribute) = pool.used_bytes;
    }
  });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t /*bytes_to_keep*/) {
  return api(__func__, [&](Call& call) { pool_of(call, pool); });
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc* list, size_t count) {
  return api(__func__, [&](Call& call) {
    call.require(list != nullptr || count == 0, "the list of devices is null");
    for (size_t i = 0; i < count; ++i)
      set_pool_access(call, pool, list[i].location.id, grants_access(call, list[i]));
  });
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t pool,
                                 cudaMemLocation* location) {
  return api(__func__, [&](Call& call) {
    call.require(location != nullptr, "the location is null");
    grants_access(call, {*location, cudaMemAccessFlagsProtNone});
    call.require_device(location->id, Error::invalid_value);
    const bool may_use = (pool_of(call, pool).granted_devices >> location->id & 1) != 0;
    call.give(flags, may_use ? cudaMemAccessFlagsProtReadWrite : cudaMemAccessFlagsProtNone);
  });
}
