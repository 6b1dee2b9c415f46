#include "simulator/api/cudart/properties.hpp"

#include <algorithm>
#include <cstdio>

#include "simulator/api/cudart/front.hpp"

using namespace warpwise;
using namespace warpwise::cudart;
using namespace warpwise::device;

namespace {

template <std::size_t Count>
void set_sizes(int (&sizes)[Count], events::Dim limit) {
  const std::array all = {limit.x, limit.y, limit.z};
  std::copy_n(all.begin(), Count, sizes);
}

void set_image_limits(cudaDeviceProp& p, const cards::Profile& profile) {
  p.textureAlignment = p.surfaceAlignment = 512;
  p.texturePitchAlignment = 32;
  p.maxTexture1D = static_cast<int>(profile.texture_2d_limit.x);
  set_sizes(p.maxTexture2D, profile.texture_2d_limit);
  set_sizes(p.maxSurface2D, profile.texture_2d_limit);
  set_sizes(p.maxTexture3D, profile.texture_3d_limit);
  set_sizes(p.maxSurface3D, profile.texture_3d_limit);
  set_sizes(p.maxTexture2DLayered, profile.layered_limit);
  set_sizes(p.maxSurface2DLayered, profile.layered_limit);
  set_sizes(p.maxTexture1DLayered, {profile.layered_limit.x, profile.layered_limit.z});
  set_sizes(p.maxSurface1DLayered, {profile.layered_limit.x, profile.layered_limit.z});
  const std::uint32_t side = profile.layered_limit.x;
  const events::Dim volume = profile.texture_3d_limit, cubes{side, profile.layered_limit.z - 2};
  p.maxTexture1DMipmap = p.maxTextureCubemap = p.maxSurface1D = p.maxSurfaceCubemap =
      static_cast<int>(side);
  set_sizes(p.maxTexture2DMipmap, {side, side});
  set_sizes(p.maxTexture2DGather, {side, side});
  set_sizes(p.maxTexture2DLinear, {profile.texture_2d_limit.x, 65000, side * 64 - 32});
  set_sizes(p.maxTexture3DAlt, {volume.x / 2, volume.y / 2, side});
  set_sizes(p.maxTextureCubemapLayered, cubes);
  set_sizes(p.maxSurfaceCubemapLayered, cubes);
}

// A card's features, even those that the simulator reports as unsupported when they are used.
void set_features(cudaDeviceProp& p, const cards::Profile& profile) {
  p.canMapHostMemory = p.hostRegisterSupported = 1;
  p.concurrentKernels = p.unifiedAddressing = p.localL1CacheSupported = profile.major >= 2;
  p.managedMemory = p.streamPrioritiesSupported = p.globalL1CacheSupported =
      p.memoryPoolsSupported = profile.major >= 3;
  p.concurrentManagedAccess = p.cooperativeLaunch = p.computePreemptionSupported =
      profile.major >= 6;
  p.canUseHostPointerForRegisteredMem = p.unifiedAddressing;
  p.ipcEventSupported = p.unifiedAddressing;
  p.sparseCudaArraySupported = p.deferredMappingCudaArraySupported =
      p.hostRegisterReadOnlySupported = p.timelineSemaphoreInteropSupported = profile.major >= 7;
  p.clusterLaunch = p.unifiedFunctionPointers = profile.major >= 9;
  p.ECCEnabled = p.gpuDirectRDMASupported = profile.is_for_servers;
  if (profile.is_for_servers)
    p.gpuDirectRDMAFlushWritesOptions = cudaFlushGPUDirectRDMAWritesOptionHost;
  if (profile.is_for_servers && profile.major >= 8)
    p.gpuDirectRDMAWritesOrdering = cudaGPUDirectRDMAWritesOrderingOwner;
  if (profile.major >= 7) p.memoryPoolSupportedHandleTypes = cudaMemHandleTypePosixFileDescriptor;
  if (profile.major >= 9) p.memoryPoolSupportedHandleTypes |= cudaMemHandleTypeFabric;
}

}  // namespace

namespace warpwise::cudart {

cudaDeviceProp properties_of(const cards::Profile& profile, int device) {
  cudaDeviceProp p{};
  std::snprintf(p.name, sizeof p.name, "%s (simulated)", profile.card);
  p.major = profile.major, p.minor = profile.minor;
  p.multiProcessorCount = profile.multiprocessors;
  p.totalGlobalMem = profile.memory_bytes;
  p.totalConstMem = 64 << 10;
  p.l2CacheSize = profile.l2_bytes;
  p.persistingL2CacheMaxSize = profile.persisting_l2_bytes();
  p.accessPolicyMaxWindowSize = profile.widest_access_window();
  p.memoryBusWidth = profile.bus_bits;
  p.memPitch = 2147483647;
  p.warpSize = events::kWarpSize;
  p.maxThreadsPerBlock = profile.threads_per_block;
  set_sizes(p.maxThreadsDim, profile.block_limit);
  set_sizes(p.maxGridSize, profile.grid_limit);
  p.maxThreadsPerMultiProcessor = profile.threads_per_multiprocessor;
  p.maxBlocksPerMultiProcessor = profile.blocks_per_multiprocessor;
  p.regsPerBlock = profile.registers_per_block;
  p.regsPerMultiprocessor = profile.registers_per_multiprocessor;
  p.sharedMemPerBlock = profile.shared_per_block;
  p.sharedMemPerBlockOptin = profile.shared_per_block_opt_in;
  p.sharedMemPerMultiprocessor = profile.shared_per_multiprocessor;
  p.reservedSharedMemPerBlock = profile.reserved_shared_per_block();
  p.asyncEngineCount = profile.copy_engines;
  set_image_limits(p, profile);
  set_features(p, profile);
  p.pciBusID = device, p.pciDeviceID = 6;
  p.uuid.bytes[0] = static_cast<char>(device + 1);
#if CUDART_VERSION >= 13000
  p.deviceNumaId = -1;
  p.gpuPciDeviceID = cards::with_vendor(profile.pci_device);
  p.gpuPciSubsystemID = cards::with_vendor(profile.pci_subsystem);
#else
  p.clockRate = profile.clock_khz, p.memoryClockRate = profile.memory_clock_khz;
  p.deviceOverlap = profile.copy_engines > 0;
  p.maxTexture1DLinear = profile.longest_linear_texture();
  p.singleToDoublePrecisionPerfRatio = profile.floats_for_a_double;
  p.cooperativeMultiDeviceLaunch = p.cooperativeLaunch;
#endif
  return p;
}

}  // namespace warpwise::cudart

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return host_api("cudaGetDeviceProperties", [&](Call& call) {
    call.require_device(device);
    call.give(properties, properties_of(call.profile(), device));
  });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return host_api(__func__, [&](Call& call) {
    call.require_room(value);
    call.give(value, attribute_of(call, device, attribute));
  });
}

cudaError_t cudaDriverGetVersion(int* version) { return cudaRuntimeGetVersion(version); }

cudaError_t cudaRuntimeGetVersion(int* version) {
  return host_api(__func__, [&](Call& call) { call.give(version, CUDART_VERSION); });
}
