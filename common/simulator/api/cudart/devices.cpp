// Choosing, configuring, waiting for and resetting a device.
#include "simulator/api/cudart/front.hpp"
#include "simulator/device/contexts.hpp"
#include "simulator/device/limits.hpp"
#include "simulator/device/streams/streams.hpp"

using namespace warpwise;
using namespace warpwise::cudart;
using namespace warpwise::device;

cudaError_t cudaGetDeviceCount(int* count) {
  return host_api(__func__, [&](Call& call) { call.give(count, device_count(call)); });
}

cudaError_t cudaGetDevice(int* device) {
  return host_api(__func__, [&](Call& call) { call.give(device, call.device_number()); });
}

cudaError_t cudaSetDevice(int device) {
  return host_api(__func__, [&](Call& call) { select_device(call, device); });
}

// All simulated devices are alike.
cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* /*wanted*/) {
  return host_api(__func__, [&](Call& call) { call.give(device, 0); });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return host_api(__func__, [&](Call& call) { set_device_flags(call, flags); });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return host_api(__func__, [&](Call& call) { call.give(flags, device_flags(call)); });
}

cudaError_t cudaDeviceSynchronize() {
  return api(__func__, [](Call& call) { synchronize_device(call); });
}

cudaError_t cudaDeviceReset() {
  return host_api(__func__, [](Call& call) { reset_device(call); });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return api(__func__, [&](Call& call) { set_limit(call, static_cast<Limit>(limit), value); });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  return api(__func__,
             [&](Call& call) { call.give(value, limit_of(call, static_cast<Limit>(limit))); });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) {
  return api(__func__, [&](Call& call) { set_device_cache_preference(call, preference); });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* preference) {
  return api(__func__, [&](Call& call) { call.give(preference, device_cache_preference(call)); });
}

// There is no profiler to start.
extern "C" cudaError_t cudaProfilerStart() {
  return api(__func__, [](Call&) {});
}
extern "C" cudaError_t cudaProfilerStop() {
  return api(__func__, [](Call&) {});
}

cudaError_t cudaDeviceCanAccessPeer(int* can_access, int device, int peer) {
  return host_api(__func__, [&](Call& call) {
    call.require_device(device);
    call.require_device(peer);
    call.give(can_access, device != peer);
  });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
  return api(__func__, [&](Call& call) { enable_peer_access(call, peer, flags); });
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
  return api(__func__, [&](Call& call) { disable_peer_access(call, peer); });
}
