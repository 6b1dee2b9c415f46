// Practice 04a: multiply a matrix by a vector.
#include "exercise.hpp"
#include "support/ceil_div.hpp"
#include "support/cuda_check.hpp"

using namespace warpwise;  // For ceil_div.

__global__ void multiply_rows(const float* a, const float* x, float* y, int rows, int cols) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;

  float sum = 0;
  for (int col = 0; col < cols; ++col) {
    sum += a[row * cols + col] * x[col];
  }
  y[row] = sum;
}

void matrix_times_vector(const float* a, const float* x, float* y, int rows, int cols) {
  if (rows == 0) return;  // CUDA refuses a grid with no blocks.

  const int threads = 256;
  const int blocks = ceil_div(rows, threads);  // One thread for each element of y.
  multiply_rows<<<blocks, threads>>>(a, x, y, rows, cols);
  CUDA_CHECK(cudaGetLastError());
}
