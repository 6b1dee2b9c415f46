// Practice 04b: the distances between two lists of points.
#include "exercise.hpp"
#include "support/ceil_div.hpp"
#include "support/cuda_check.hpp"

using namespace warpwise;  // For ceil_div.

__global__ void measure(const float* a, const float* b, float* distances, int m, int n, int dims) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;  // A point of b.
  const int row = blockIdx.y * blockDim.y + threadIdx.y;  // A point of a.
  if (row >= m || col >= n) return;

  float sum = 0;
  for (int i = 0; i < dims; ++i) {
    const float difference = a[row * dims + i] - b[col * dims + i];
    sum += difference * difference;
  }
  distances[row * n + col] = sqrtf(sum);
}

void pairwise_distances(const float* a, const float* b, float* distances, int m, int n, int dims) {
  if (m == 0 || n == 0) return;  // CUDA refuses a grid with no blocks.

  const dim3 block(16, 16);
  const dim3 grid(ceil_div(n, block.x), ceil_div(m, block.y));
  measure<<<grid, block>>>(a, b, distances, m, n, dims);
  CUDA_CHECK(cudaGetLastError());
}
