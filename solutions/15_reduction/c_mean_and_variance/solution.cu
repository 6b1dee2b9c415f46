// Practice 15c: the mean and the variance of an array, in one pass.
#include "exercise.hpp"
#include "support/ceil_div.hpp"
#include "support/cuda_check.hpp"
#include "support/device_buffer.hpp"

using namespace warpwise;  // For ceil_div and DeviceBuffer.

constexpr int kBlockSize = 256;
constexpr int kMostBlocks = 1024;  // About as many as a large card holds at once.
constexpr int kWarpSize = 32;
constexpr int kWarps = kBlockSize / kWarpSize;
constexpr unsigned kAllLanes = 0xffffffff;

// Describes a part of the array. `Summary{}`, with a count of 0, is the identity.
struct Summary {
  int count;
  float mean;
  float m2;  // The sum of the squared differences from `mean`.
};

__device__ Summary combine(Summary a, Summary b) {
  const int count = a.count + b.count;
  if (count == 0) return a;  // 0 / 0 would give NaN.
  const float share_of_b = static_cast<float>(b.count) / count;
  const float delta = b.mean - a.mean;
  return {count, a.mean + delta * share_of_b, a.m2 + b.m2 + delta * delta * a.count * share_of_b};
}

// All lanes of a warp must call it. Only lane 0 gets the summary of all their parts.
__device__ Summary warp_summary(Summary part) {
  for (int distance = kWarpSize / 2; distance > 0; distance /= 2) {
    const int count = __shfl_down_sync(kAllLanes, part.count, distance);
    const float mean = __shfl_down_sync(kAllLanes, part.mean, distance);
    const float m2 = __shfl_down_sync(kAllLanes, part.m2, distance);
    part = combine(part, {count, mean, m2});
  }
  return part;
}

// All threads of a block must call it, once. Only thread 0 gets the summary of all their parts.
__device__ Summary block_summary(Summary part) {
  __shared__ Summary warp_parts[kWarps];
  const int lane = threadIdx.x % kWarpSize;
  const int warp = threadIdx.x / kWarpSize;

  part = warp_summary(part);
  if (lane == 0) warp_parts[warp] = part;
  __syncthreads();

  if (warp == 0) part = warp_summary(lane < kWarps ? warp_parts[lane] : Summary{});
  return part;
}

__global__ void summarise_elements(const float* in, Summary* block_parts, int n) {
  const int first = blockIdx.x * blockDim.x + threadIdx.x;
  const int stride = gridDim.x * blockDim.x;

  Summary part{};
  for (int i = first; i < n; i += stride) part = combine(part, {1, in[i], 0});

  part = block_summary(part);
  if (threadIdx.x == 0) block_parts[blockIdx.x] = part;
}

// One block.
__global__ void summarise_blocks(const Summary* block_parts, float* mean, float* variance,
                                 int blocks) {
  Summary part{};
  for (int i = threadIdx.x; i < blocks; i += blockDim.x) part = combine(part, block_parts[i]);

  const Summary whole = block_summary(part);
  if (threadIdx.x == 0) {
    *mean = whole.mean;
    *variance = whole.m2 / whole.count;
  }
}

void mean_and_variance(const float* in, float* mean, float* variance, int n) {
  if (n == 0) {
    CUDA_CHECK(cudaMemset(mean, 0, sizeof(float)));
    CUDA_CHECK(cudaMemset(variance, 0, sizeof(float)));
    return;
  }

  const int blocks = n < kMostBlocks * kBlockSize ? ceil_div(n, kBlockSize) : kMostBlocks;
  DeviceBuffer<Summary> block_parts(blocks);
  summarise_elements<<<blocks, kBlockSize>>>(in, block_parts.data(), n);
  CUDA_CHECK(cudaGetLastError());
  summarise_blocks<<<1, kBlockSize>>>(block_parts.data(), mean, variance, blocks);
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaDeviceSynchronize());  // The kernels use the buffer, which is freed next.
}
