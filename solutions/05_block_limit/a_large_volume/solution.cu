// Practice 05a: copy a box out of a volume, however large they are.
#include <algorithm>

#include "exercise.hpp"
#include "support/ceil_div.hpp"
#include "support/cuda_check.hpp"

using namespace warpwise;  // For ceil_div.

constexpr int kMostBlocks = 65535;  // The limit of a grid along y, and along z.

__global__ void copy_box(const float* in, VolumeSize in_size, float* out, VolumeSize out_size,
                         Voxel corner) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  if (x >= out_size.width) return;

  const int first_y = blockIdx.y * blockDim.y + threadIdx.y;
  const int first_z = blockIdx.z * blockDim.z + threadIdx.z;
  for (int z = first_z; z < out_size.depth; z += gridDim.z * blockDim.z) {
    for (int y = first_y; y < out_size.height; y += gridDim.y * blockDim.y) {
      const size_t in_row = static_cast<size_t>(corner.z + z) * in_size.height + corner.y + y;
      const size_t out_row = static_cast<size_t>(z) * out_size.height + y;
      out[out_row * out_size.width + x] = in[in_row * in_size.width + corner.x + x];
    }
  }
}

void crop_volume(const float* in, VolumeSize in_size, float* out, VolumeSize out_size,
                 Voxel corner) {
  if (out_size.width == 0 || out_size.height == 0 || out_size.depth == 0) return;

  const dim3 block(32, 2, 2);
  const dim3 grid(ceil_div(out_size.width, block.x),
                  std::min(ceil_div(out_size.height, block.y), kMostBlocks),
                  std::min(ceil_div(out_size.depth, block.z), kMostBlocks));
  copy_box<<<grid, block>>>(in, in_size, out, out_size, corner);
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaDeviceSynchronize());
}
