// Practice 24a: find the k highest scores, and where they are.
#include <cub/device/device_radix_sort.cuh>

#include "exercise.hpp"
#include "support/ceil_div.hpp"
#include "support/cuda_check.hpp"
#include "support/device_buffer.hpp"

using namespace warpwise;  // For ceil_div and DeviceBuffer.

constexpr int kThreads = 256;

__global__ void fill_with_indices(int* indices, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) indices[i] = i;
}

// The sort is stable, so equal keys keep their order.
void sort_descending(const float* keys, float* sorted_keys, const int* values, int* sorted_values,
                     int n) {
  std::size_t bytes = 0;
  CUDA_CHECK(cub::DeviceRadixSort::SortPairsDescending(nullptr, bytes, keys, sorted_keys, values,
                                                       sorted_values, n));
  DeviceBuffer<std::byte> scratch(bytes);
  CUDA_CHECK(cub::DeviceRadixSort::SortPairsDescending(scratch.data(), bytes, keys, sorted_keys,
                                                       values, sorted_values, n));
}

void find_top_k(const float* scores, int n, int k, float* top_scores, int* top_indices) {
  if (k == 0) return;
  DeviceBuffer<int> indices(n);
  fill_with_indices<<<ceil_div(n, kThreads), kThreads>>>(indices.data(), n);
  CUDA_CHECK(cudaGetLastError());

  // The sort writes n pairs, and the caller's arrays have room for only k.
  DeviceBuffer<float> all_scores(n);
  DeviceBuffer<int> all_indices(n);
  sort_descending(scores, all_scores.data(), indices.data(), all_indices.data(), n);
  CUDA_CHECK(
      cudaMemcpy(top_scores, all_scores.data(), k * sizeof(float), cudaMemcpyDeviceToDevice));
  CUDA_CHECK(
      cudaMemcpy(top_indices, all_indices.data(), k * sizeof(int), cudaMemcpyDeviceToDevice));
}
