/// @file
/// The runtime's descriptions of launches and copies, as those of `device/`.
#pragma once

#include <cuda_runtime_api.h>

#include "simulator/device/launches/kernels.hpp"
#include "simulator/device/memory/copies.hpp"

namespace warpwise::cudart {

inline device::LaunchShape shape_of(dim3 grid, dim3 block, size_t shared_bytes,
                                    bool is_cooperative = false) {
  return {{grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, shared_bytes, is_cooperative};
}

inline device::Direction direction_of(cudaMemcpyKind kind) {
  return static_cast<device::Direction>(kind);
}

inline device::CopyEnd rows_at(const void* pointer, size_t pitch = 0) {
  return {device::address_of(pointer), pitch};
}

device::CopyEnd slices_at(const cudaPitchedPtr& pitched, cudaPos at = {});

/// Fails unless `edges` is null or all are ordinary.
std::vector<device::Handle> dependencies_of(device::Call& call, const cudaGraphNode_t* nodes,
                                            const cudaGraphEdgeData* edges, size_t count);

/// Whether `access` lets its device use memory. Fails unless it is about a device.
bool grants_access(device::Call& call, const cudaMemAccessDesc& access);

struct CopyShape {
  device::CopyEnd to, from;
  device::CopySize size;
};
CopyShape describe_3d_copy(device::Call& call, const cudaMemcpy3DParms& parameters);

}  // namespace warpwise::cudart
