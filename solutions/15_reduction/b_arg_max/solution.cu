// Practice 15b: find the position of the largest element.
#include <climits>
#include <cmath>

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

struct Candidate {
  float value;
  int index;
};

// The identity: it loses against every element, even against one that is -INFINITY.
__device__ Candidate no_candidate() { return {-INFINITY, INT_MAX}; }

__device__ Candidate better(Candidate a, Candidate b) {
  if (a.value != b.value) return a.value > b.value ? a : b;
  return a.index < b.index ? a : b;
}

// All lanes of a warp must call it. Only lane 0 gets the best of their candidates.
__device__ Candidate warp_best(Candidate best) {
  for (int distance = kWarpSize / 2; distance > 0; distance /= 2) {
    const float value = __shfl_down_sync(kAllLanes, best.value, distance);
    const int index = __shfl_down_sync(kAllLanes, best.index, distance);
    best = better(best, {value, index});
  }
  return best;
}

// All threads of a block must call it, once. Only thread 0 gets the best of their candidates.
__device__ Candidate block_best(Candidate best) {
  __shared__ Candidate warp_winners[kWarps];
  const int lane = threadIdx.x % kWarpSize;
  const int warp = threadIdx.x / kWarpSize;

  best = warp_best(best);
  if (lane == 0) warp_winners[warp] = best;
  __syncthreads();

  if (warp == 0) best = warp_best(lane < kWarps ? warp_winners[lane] : no_candidate());
  return best;
}

__global__ void find_block_winners(const float* in, Candidate* winners, int n) {
  const int first = blockIdx.x * blockDim.x + threadIdx.x;
  const int stride = gridDim.x * blockDim.x;

  Candidate best = no_candidate();
  for (int i = first; i < n; i += stride) best = better(best, {in[i], i});

  best = block_best(best);
  if (threadIdx.x == 0) winners[blockIdx.x] = best;
}

// One block.
__global__ void find_overall_winner(const Candidate* winners, int* index, int count) {
  Candidate best = no_candidate();
  for (int i = threadIdx.x; i < count; i += blockDim.x) best = better(best, winners[i]);

  best = block_best(best);
  if (threadIdx.x == 0) *index = best.index;
}

void arg_max(const float* in, int* index, int n) {
  if (n == 0) {
    const int none = -1;
    CUDA_CHECK(cudaMemcpy(index, &none, sizeof none, cudaMemcpyHostToDevice));
    return;
  }

  const int blocks = n < kMostBlocks * kBlockSize ? ceil_div(n, kBlockSize) : kMostBlocks;
  DeviceBuffer<Candidate> winners(blocks);
  find_block_winners<<<blocks, kBlockSize>>>(in, winners.data(), n);
  CUDA_CHECK(cudaGetLastError());
  find_overall_winner<<<1, kBlockSize>>>(winners.data(), index, blocks);
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaDeviceSynchronize());  // The kernels use the buffer, which is freed next.
}
