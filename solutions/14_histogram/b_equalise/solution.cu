// Practice 14b: equalise the histogram of a grey picture.
#include "exercise.hpp"
#include "support/ceil_div.hpp"
#include "support/cuda_check.hpp"
#include "support/device_buffer.hpp"

using namespace warpwise;  // For ceil_div and DeviceBuffer.

constexpr int kBlockSize = 256;
constexpr int kSlice = 16384;  // Pixels that a block counts: enough to make its merge a small cost.
constexpr int kWhite = kBrightnesses - 1;

__global__ void count_pixels(const unsigned char* in, int* bins, int n) {
  __shared__ int block_bins[kBrightnesses];
  for (int bin = threadIdx.x; bin < kBrightnesses; bin += blockDim.x) block_bins[bin] = 0;
  __syncthreads();

  const int start = blockIdx.x * kSlice;
  const int end = min(start + kSlice, n);
  for (int i = start + threadIdx.x; i < end; i += blockDim.x) atomicAdd(&block_bins[in[i]], 1);
  __syncthreads();

  for (int bin = threadIdx.x; bin < kBrightnesses; bin += blockDim.x) {
    if (block_bins[bin] > 0) atomicAdd(&bins[bin], block_bins[bin]);
  }
}

// One block, with a thread for each brightness.
__global__ void build_table(const int* bins, unsigned char* table, int n) {
  const int brightness = threadIdx.x;
  int cumulative = 0;
  for (int bin = 0; bin <= brightness; ++bin) cumulative += bins[bin];
  table[brightness] = kWhite * cumulative / n;
}

__global__ void apply_table(const unsigned char* in, const unsigned char* table, unsigned char* out,
                            int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = table[in[i]];
}

void equalise_histogram(const unsigned char* in, unsigned char* out, int n) {
  if (n == 0) return;  // CUDA refuses a grid with no blocks.

  DeviceBuffer<int> bins(kBrightnesses);
  DeviceBuffer<unsigned char> table(kBrightnesses);
  CUDA_CHECK(cudaMemset(bins.data(), 0, bins.bytes()));

  count_pixels<<<ceil_div(n, kSlice), kBlockSize>>>(in, bins.data(), n);
  CUDA_CHECK(cudaGetLastError());
  build_table<<<1, kBrightnesses>>>(bins.data(), table.data(), n);
  CUDA_CHECK(cudaGetLastError());
  apply_table<<<ceil_div(n, kBlockSize), kBlockSize>>>(in, table.data(), out, n);
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaDeviceSynchronize());  // The kernels use the buffers, which are freed next.
}
