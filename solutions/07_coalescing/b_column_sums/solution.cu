// Practice 07b: add up each column of a matrix.
#include "exercise.hpp"
#include "support/ceil_div.hpp"
#include "support/cuda_check.hpp"
#include "support/device_buffer.hpp"

using namespace warpwise;  // For ceil_div and DeviceBuffer.

constexpr int kRowsPerGroup = 128;

// Row g of `out` becomes the sum of the rows g, g + groups, g + 2 * groups ... of `in`.
__global__ void add_rows(const float* in, float* out, int rows, int cols, int groups) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  const int group = blockIdx.y * blockDim.y + threadIdx.y;
  if (col >= cols || group >= groups) return;

  float sum = 0;
  for (int row = group; row < rows; row += groups) sum += in[row * cols + col];
  out[group * cols + col] = sum;
}

void launch_add_rows(const float* in, float* out, int rows, int cols, int groups) {
  const dim3 block(32, 4);
  const dim3 grid(ceil_div(cols, block.x), ceil_div(groups, block.y));
  add_rows<<<grid, block>>>(in, out, rows, cols, groups);
  CUDA_CHECK(cudaGetLastError());
}

void column_sums(const float* matrix, float* sums, int rows, int cols) {
  if (cols == 0) return;

  const int groups = ceil_div(rows, kRowsPerGroup);
  if (groups <= 1) {
    launch_add_rows(matrix, sums, rows, cols, 1);
    return;
  }

  DeviceBuffer<float> partial_sums(groups * cols);
  launch_add_rows(matrix, partial_sums.data(), rows, cols, groups);
  launch_add_rows(partial_sums.data(), sums, groups, cols, 1);
  CUDA_CHECK(cudaDeviceSynchronize());  // The kernels use partial_sums, which is freed next.
}
