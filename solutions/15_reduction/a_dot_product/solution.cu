// Practice 15a: the dot product of two long vectors.
#include "exercise.hpp"
#include "support/ceil_div.hpp"
#include "support/cuda_check.hpp"

using namespace warpwise;  // For ceil_div.

constexpr int kBlockSize = 256;
constexpr int kMostBlocks = 1024;  // About as many as a large card holds at once.
constexpr int kWarpSize = 32;
constexpr int kWarps = kBlockSize / kWarpSize;
constexpr unsigned kAllLanes = 0xffffffff;

// All lanes of a warp must call it. Only lane 0 gets the sum of their values.
__device__ float warp_sum(float value) {
  for (int distance = kWarpSize / 2; distance > 0; distance /= 2) {
    value += __shfl_down_sync(kAllLanes, value, distance);
  }
  return value;
}

// All threads of a block must call it, once. Only thread 0 gets the sum of their values.
__device__ float block_sum(float value) {
  __shared__ float warp_totals[kWarps];
  const int lane = threadIdx.x % kWarpSize;
  const int warp = threadIdx.x / kWarpSize;

  value = warp_sum(value);
  if (lane == 0) warp_totals[warp] = value;
  __syncthreads();  // A shuffle cannot reach into another warp.

  if (warp == 0) value = warp_sum(lane < kWarps ? warp_totals[lane] : 0);
  return value;
}

__global__ void add_products(const float* a, const float* b, float* result, int n) {
  const int first = blockIdx.x * blockDim.x + threadIdx.x;
  const int stride = gridDim.x * blockDim.x;

  float value = 0;  // A thread with no element still takes part, with this 0.
  for (int i = first; i < n; i += stride) value += a[i] * b[i];

  const float total = block_sum(value);
  if (threadIdx.x == 0) atomicAdd(result, total);
}

void vector_dot(const float* a, const float* b, float* result, int n) {
  CUDA_CHECK(cudaMemset(result, 0, sizeof(float)));
  if (n == 0) return;  // CUDA refuses a grid with no blocks.

  const int blocks = n < kMostBlocks * kBlockSize ? ceil_div(n, kBlockSize) : kMostBlocks;
  add_products<<<blocks, kBlockSize>>>(a, b, result, n);
  CUDA_CHECK(cudaGetLastError());
}
