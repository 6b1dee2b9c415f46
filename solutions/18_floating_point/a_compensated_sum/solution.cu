// Practice 18a: a reduction of pairs, each of which holds a rounded sum and what it has lost.
#include "exercise.hpp"
#include "support/ceil_div.hpp"
#include "support/cuda_check.hpp"
#include "support/device_buffer.hpp"

using namespace warpwise;  // For ceil_div and DeviceBuffer.

constexpr int kThreads = 256;
constexpr int kMostBlocks = 512;

// Stands for the number sum + error, which has more digits than one double can hold.
struct Pair {
  double sum;
  double error;
};

// TwoSum. The order of these operations must not be changed.
__device__ Pair add(Pair a, Pair b) {
  const double sum = a.sum + b.sum;
  const double from_b = sum - a.sum;
  const double from_a = sum - from_b;
  const double error = (a.sum - from_a) + (b.sum - from_b);
  return {sum, error + a.error + b.error};
}

// The sum of `pair` over a block of kThreads threads, all of which must call it.
__device__ Pair block_sum(Pair pair) {
  __shared__ Pair pairs[kThreads];
  const int t = threadIdx.x;
  pairs[t] = pair;
  __syncthreads();
  for (int half = kThreads / 2; half > 0; half /= 2) {
    if (t < half) pairs[t] = add(pairs[t], pairs[t + half]);
    __syncthreads();
  }
  return pairs[0];
}

__global__ void sum_terms(const double* terms, int n, Pair* partials) {
  Pair pair = {0, 0};
  for (int i = blockIdx.x * kThreads + threadIdx.x; i < n; i += gridDim.x * kThreads) {
    pair = add(pair, {terms[i], 0});
  }
  pair = block_sum(pair);
  if (threadIdx.x == 0) partials[blockIdx.x] = pair;
}

__global__ void sum_partials(const Pair* partials, int count, double* result) {
  Pair pair = {0, 0};
  for (int i = threadIdx.x; i < count; i += kThreads) pair = add(pair, partials[i]);
  pair = block_sum(pair);
  if (threadIdx.x == 0) *result = pair.sum + pair.error;
}

void compensated_sum(const double* terms, int n, double* result) {
  if (n == 0) {
    CUDA_CHECK(cudaMemset(result, 0, sizeof(double)));
    return;
  }
  const int blocks = n < kMostBlocks * kThreads ? ceil_div(n, kThreads) : kMostBlocks;
  DeviceBuffer<Pair> partials(blocks);
  sum_terms<<<blocks, kThreads>>>(terms, n, partials.data());
  CUDA_CHECK(cudaGetLastError());
  sum_partials<<<1, kThreads>>>(partials.data(), blocks, result);
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaDeviceSynchronize());  // The kernels need `partials`, which is freed on return.
}
