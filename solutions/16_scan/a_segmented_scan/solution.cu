// Practice 16a: reduce-then-scan on pairs of a sum and a flag.
#include "exercise.hpp"
#include "support/ceil_div.hpp"
#include "support/cuda_check.hpp"
#include "support/device_buffer.hpp"

using namespace warpwise;  // For ceil_div and DeviceBuffer.

constexpr int kWarp = 32;
constexpr int kBlock = 256;
constexpr int kWarps = kBlock / kWarp;
constexpr unsigned kAllLanes = 0xffffffff;

// Describes a run of neighbouring elements. Run{} is the identity.
struct Run {
  float sum;  // From the run's last flag to its end, or of the whole run if it has no flag.
  int flag;   // 1 if any of its elements has a flag.
};

__device__ Run combine(Run earlier, Run later) {
  if (later.flag) return later;
  return {earlier.sum + later.sum, earlier.flag};
}

// Combines the runs of this lane and those before it. The whole warp must call it.
__device__ Run warp_scan(Run run) {
  const int lane = threadIdx.x % kWarp;
  for (int distance = 1; distance < kWarp; distance *= 2) {
    const Run earlier = {__shfl_up_sync(kAllLanes, run.sum, distance),
                         __shfl_up_sync(kAllLanes, run.flag, distance)};
    if (lane >= distance) run = combine(earlier, run);
  }
  return run;
}

// Combines the runs of this thread and those before it. The whole block must call it.
__device__ Run block_scan(Run run) {
  __shared__ Run warp_runs[kWarps];
  const int lane = threadIdx.x % kWarp;
  const int warp = threadIdx.x / kWarp;

  run = warp_scan(run);
  if (lane == kWarp - 1) warp_runs[warp] = run;
  __syncthreads();  // Every warp's run is in place.

  if (warp == 0) {
    const Run scanned = warp_scan(lane < kWarps ? warp_runs[lane] : Run{});
    if (lane < kWarps) warp_runs[lane] = scanned;
  }
  __syncthreads();  // Each run now reaches back to the start of the block.

  return warp > 0 ? combine(warp_runs[warp - 1], run) : run;
}

__global__ void reduce_blocks(const float* in, const int* flags, int n, float* block_sums,
                              int* block_flags) {
  const int i = blockIdx.x * kBlock + threadIdx.x;
  const Run run = block_scan(i < n ? Run{in[i], flags[i]} : Run{});
  if (threadIdx.x == kBlock - 1) {
    block_sums[blockIdx.x] = run.sum;
    block_flags[blockIdx.x] = run.flag;
  }
}

// scanned_sums[b] is the running total at the last element of block b.
__global__ void scan_blocks(const float* in, const int* flags, float* out, int n,
                            const float* scanned_sums) {
  const int i = blockIdx.x * kBlock + threadIdx.x;
  Run run = block_scan(i < n ? Run{in[i], flags[i]} : Run{});
  if (blockIdx.x > 0 && !run.flag) run.sum += scanned_sums[blockIdx.x - 1];
  if (i < n) out[i] = run.sum;
}

void segmented_scan(const float* in, const int* flags, float* out, int n) {
  if (n == 0) return;

  const int blocks = ceil_div(n, kBlock);
  DeviceBuffer<float> block_sums(blocks);
  DeviceBuffer<int> block_flags(blocks);
  DeviceBuffer<float> scanned_sums(blocks);
  if (blocks > 1) {
    reduce_blocks<<<blocks, kBlock>>>(in, flags, n, block_sums.data(), block_flags.data());
    CUDA_CHECK(cudaGetLastError());
    segmented_scan(block_sums.data(), block_flags.data(), scanned_sums.data(), blocks);
  }
  scan_blocks<<<blocks, kBlock>>>(in, flags, out, n, scanned_sums.data());
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaDeviceSynchronize());  // The kernels need the buffers, which are freed on return.
}
