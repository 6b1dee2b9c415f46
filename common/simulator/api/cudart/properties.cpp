#include "simulator/api/cudart/properties.hpp"

#include <cuda.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <optional>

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
  p.pciBusID = device + 1;
  p.uuid.bytes[0] = static_cast<char>(device + 1);
  p.canMapHostMemory = p.hostRegisterSupported = 1;
  p.concurrentKernels = p.unifiedAddressing = p.localL1CacheSupported = profile.major >= 2;
  p.managedMemory = p.streamPrioritiesSupported = p.globalL1CacheSupported =
      p.memoryPoolsSupported = profile.major >= 3;
  p.concurrentManagedAccess = p.cooperativeLaunch = p.computePreemptionSupported =
      profile.major >= 6;
  p.canUseHostPointerForRegisteredMem = p.unifiedAddressing;
#if CUDART_VERSION < 13000
  p.clockRate = profile.clock_khz, p.memoryClockRate = profile.memory_clock_khz;
  p.deviceOverlap = profile.copy_engines > 0;
#endif
  return p;
}

std::optional<std::int64_t> attribute_of(const cards::Profile& profile, int device, int wanted) {
  const cudaDeviceProp p = properties_of(profile, device);
  const auto size = [](std::size_t bytes) { return static_cast<std::int64_t>(bytes); };
  const std::pair<cudaDeviceAttr, std::int64_t> attributes[] = {
      {cudaDevAttrComputeCapabilityMajor, p.major},
      {cudaDevAttrComputeCapabilityMinor, p.minor},
      {cudaDevAttrMultiProcessorCount, p.multiProcessorCount},
      {cudaDevAttrClockRate, profile.clock_khz},
      {cudaDevAttrMemoryClockRate, profile.memory_clock_khz},
      {cudaDevAttrGlobalMemoryBusWidth, p.memoryBusWidth},
      {cudaDevAttrL2CacheSize, p.l2CacheSize},
      {cudaDevAttrMaxPersistingL2CacheSize, p.persistingL2CacheMaxSize},
      {cudaDevAttrMaxAccessPolicyWindowSize, p.accessPolicyMaxWindowSize},
      {cudaDevAttrTotalConstantMemory, size(p.totalConstMem)},
      {cudaDevAttrMaxPitch, size(p.memPitch)},
      {cudaDevAttrWarpSize, p.warpSize},
      {cudaDevAttrMaxThreadsPerBlock, p.maxThreadsPerBlock},
      {cudaDevAttrMaxBlockDimX, p.maxThreadsDim[0]},
      {cudaDevAttrMaxBlockDimY, p.maxThreadsDim[1]},
      {cudaDevAttrMaxBlockDimZ, p.maxThreadsDim[2]},
      {cudaDevAttrMaxGridDimX, p.maxGridSize[0]},
      {cudaDevAttrMaxGridDimY, p.maxGridSize[1]},
      {cudaDevAttrMaxGridDimZ, p.maxGridSize[2]},
      {cudaDevAttrMaxThreadsPerMultiProcessor, p.maxThreadsPerMultiProcessor},
      {cudaDevAttrMaxBlocksPerMultiprocessor, p.maxBlocksPerMultiProcessor},
      {cudaDevAttrMaxRegistersPerBlock, p.regsPerBlock},
      {cudaDevAttrMaxRegistersPerMultiprocessor, p.regsPerMultiprocessor},
      {cudaDevAttrMaxSharedMemoryPerBlock, size(p.sharedMemPerBlock)},
      {cudaDevAttrMaxSharedMemoryPerBlockOptin, size(p.sharedMemPerBlockOptin)},
      {cudaDevAttrMaxSharedMemoryPerMultiprocessor, size(p.sharedMemPerMultiprocessor)},
      {cudaDevAttrReservedSharedMemoryPerBlock, size(p.reservedSharedMemPerBlock)},
      {cudaDevAttrAsyncEngineCount, p.asyncEngineCount},
      {cudaDevAttrGpuOverlap, p.asyncEngineCount > 0},
      {cudaDevAttrTextureAlignment, size(p.textureAlignment)},
      {cudaDevAttrTexturePitchAlignment, size(p.texturePitchAlignment)},
      {cudaDevAttrSurfaceAlignment, size(p.surfaceAlignment)},
      {cudaDevAttrMaxTexture1DWidth, p.maxTexture1D},
      {cudaDevAttrMaxTexture2DWidth, p.maxTexture2D[0]},
      {cudaDevAttrMaxTexture2DHeight, p.maxTexture2D[1]},
      {cudaDevAttrMaxTexture3DWidth, p.maxTexture3D[0]},
      {cudaDevAttrMaxTexture3DHeight, p.maxTexture3D[1]},
      {cudaDevAttrMaxTexture3DDepth, p.maxTexture3D[2]},
      {cudaDevAttrMaxTexture2DLayeredWidth, p.maxTexture2DLayered[0]},
      {cudaDevAttrMaxTexture2DLayeredHeight, p.maxTexture2DLayered[1]},
      {cudaDevAttrMaxTexture2DLayeredLayers, p.maxTexture2DLayered[2]},
      {cudaDevAttrMaxTexture1DLayeredWidth, p.maxTexture1DLayered[0]},
      {cudaDevAttrMaxTexture1DLayeredLayers, p.maxTexture1DLayered[1]},
      {cudaDevAttrMaxSurface2DWidth, p.maxSurface2D[0]},
      {cudaDevAttrMaxSurface2DHeight, p.maxSurface2D[1]},
      {cudaDevAttrMaxSurface3DWidth, p.maxSurface3D[0]},
      {cudaDevAttrMaxSurface3DHeight, p.maxSurface3D[1]},
      {cudaDevAttrMaxSurface3DDepth, p.maxSurface3D[2]},
      {cudaDevAttrMaxSurface2DLayeredWidth, p.maxSurface2DLayered[0]},
      {cudaDevAttrMaxSurface2DLayeredHeight, p.maxSurface2DLayered[1]},
      {cudaDevAttrMaxSurface2DLayeredLayers, p.maxSurface2DLayered[2]},
      {cudaDevAttrPciBusId, p.pciBusID},
      {cudaDevAttrPciDeviceId, p.pciDeviceID},
      {cudaDevAttrPciDomainId, p.pciDomainID},
      {cudaDevAttrCanMapHostMemory, p.canMapHostMemory},
      {cudaDevAttrHostRegisterSupported, p.hostRegisterSupported},
      {cudaDevAttrCanUseHostPointerForRegisteredMem, p.canUseHostPointerForRegisteredMem},
      {cudaDevAttrConcurrentKernels, p.concurrentKernels},
      {cudaDevAttrUnifiedAddressing, p.unifiedAddressing},
      {cudaDevAttrManagedMemory, p.managedMemory},
      {cudaDevAttrConcurrentManagedAccess, p.concurrentManagedAccess},
      {cudaDevAttrStreamPrioritiesSupported, p.streamPrioritiesSupported},
      {cudaDevAttrGlobalL1CacheSupported, p.globalL1CacheSupported},
      {cudaDevAttrLocalL1CacheSupported, p.localL1CacheSupported},
      {cudaDevAttrMemoryPoolsSupported, p.memoryPoolsSupported},
      {cudaDevAttrCooperativeLaunch, p.cooperativeLaunch},
      {cudaDevAttrComputePreemptionSupported, p.computePreemptionSupported},
      {cudaDevAttrComputeMode, cudaComputeModeDefault},
  };
  for (const auto& [attribute, value] : attributes) {
    if (attribute == wanted) return value;
  }
  // What no simulated device has.
  for (const cudaDeviceAttr absent :
       {cudaDevAttrKernelExecTimeout, cudaDevAttrIntegrated, cudaDevAttrEccEnabled,
        cudaDevAttrTccDriver, cudaDevAttrIsMultiGpuBoard, cudaDevAttrPageableMemoryAccess,
        cudaDevAttrHostNativeAtomicSupported, cudaDevAttrPageableMemoryAccessUsesHostPageTables,
        cudaDevAttrDirectManagedMemAccessFromHost, cudaDevAttrClusterLaunch}) {
    if (absent == wanted) return 0;
  }
  // The same, by the driver's names, since the runtime lacks some of them.
  for (const CUdevice_attribute absent :
       {CU_DEVICE_ATTRIBUTE_MULTI_GPU_BOARD_GROUP_ID,
        CU_DEVICE_ATTRIBUTE_COOPERATIVE_MULTI_DEVICE_LAUNCH,
        CU_DEVICE_ATTRIBUTE_CAN_FLUSH_REMOTE_WRITES,
        CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED,
        CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED,
        CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_FABRIC_SUPPORTED,
        CU_DEVICE_ATTRIBUTE_GENERIC_COMPRESSION_SUPPORTED,
        CU_DEVICE_ATTRIBUTE_SPARSE_CUDA_ARRAY_SUPPORTED,
        CU_DEVICE_ATTRIBUTE_GPU_DIRECT_RDMA_SUPPORTED,
        CU_DEVICE_ATTRIBUTE_MEMPOOL_SUPPORTED_HANDLE_TYPES,
        CU_DEVICE_ATTRIBUTE_CAN_USE_64_BIT_STREAM_MEM_OPS, CU_DEVICE_ATTRIBUTE_DMA_BUF_SUPPORTED,
        CU_DEVICE_ATTRIBUTE_IPC_EVENT_SUPPORTED, CU_DEVICE_ATTRIBUTE_MULTICAST_SUPPORTED,
        CU_DEVICE_ATTRIBUTE_MPS_ENABLED}) {
    if (absent == wanted) return 0;
  }
  if (wanted == CU_DEVICE_ATTRIBUTE_TENSOR_MAP_ACCESS_SUPPORTED) return profile.major >= 9;
  return std::nullopt;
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
    call.require_device(device);
    const auto found = attribute_of(call.profile(), device, attribute);
    if (!found)
      call.unsupported(fmt::format("the device attribute {}", static_cast<int>(attribute)));
    call.give(value, *found);
  });
}

cudaError_t cudaDriverGetVersion(int* version) { return cudaRuntimeGetVersion(version); }

cudaError_t cudaRuntimeGetVersion(int* version) {
  return host_api(__func__, [&](Call& call) { call.give(version, CUDART_VERSION); });
}
