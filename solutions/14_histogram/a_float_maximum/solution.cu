// Practice 14a: find the highest temperature at each weather station.
#include <cmath>

#include "exercise.hpp"
#include "support/ceil_div.hpp"
#include "support/cuda_check.hpp"

using namespace warpwise;  // For ceil_div.

constexpr int kBlockSize = 256;
constexpr int kSlice = 4096;  // Readings for each block: enough to make its merge a small cost.

// Raises *address to `value`, unless it is already as large. It may be in global or shared memory.
__device__ void atomic_maximum(float* address, float value) {
  unsigned* word = reinterpret_cast<unsigned*>(address);
  unsigned expected = atomicAdd(word, 0);  // Adding 0 is an atomic way to read.
  while (value > __uint_as_float(expected)) {
    const unsigned found = atomicCAS(word, expected, __float_as_uint(value));
    if (found == expected) return;  // Our value was stored.
    expected = found;               // Another thread came first, so compare with its value.
  }
}

__global__ void reset_maxima(float* maxima) { maxima[threadIdx.x] = -INFINITY; }

__global__ void raise_maxima(const float* temperatures, const unsigned char* stations,
                             float* maxima, int n) {
  __shared__ float block_maxima[kStations];
  if (threadIdx.x < kStations) block_maxima[threadIdx.x] = -INFINITY;
  __syncthreads();

  const int start = blockIdx.x * kSlice;
  const int end = min(start + kSlice, n);
  for (int i = start + threadIdx.x; i < end; i += blockDim.x) {
    atomic_maximum(&block_maxima[stations[i]], temperatures[i]);
  }
  __syncthreads();

  if (threadIdx.x < kStations) atomic_maximum(&maxima[threadIdx.x], block_maxima[threadIdx.x]);
}

void station_maxima(const float* temperatures, const unsigned char* stations, float* maxima,
                    int n) {
  reset_maxima<<<1, kStations>>>(maxima);
  CUDA_CHECK(cudaGetLastError());
  if (n == 0) return;  // CUDA refuses a grid with no blocks.

  raise_maxima<<<ceil_div(n, kSlice), kBlockSize>>>(temperatures, stations, maxima, n);
  CUDA_CHECK(cudaGetLastError());
}
