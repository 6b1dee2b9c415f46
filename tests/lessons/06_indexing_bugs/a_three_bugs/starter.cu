// Practice 06a: halve the width and the height of an image. This file has three bugs.
#include "exercise.hpp"
#include "support/ceil_div.hpp"
#include "support/cuda_check.hpp"

using namespace warpwise;  // For ceil_div.

// TODO: find the three bugs, and repair them.

// Beyond the edge of the image, this gives the nearest pixel inside it.
__device__ unsigned char pixel_at(const unsigned char* image, int rows, int cols, int row,
                                  int col) {
  const int inside_col = min(col, cols - 1);
  const int inside_row = min(row, cols - 1);
  return image[inside_row * cols + inside_col];
}

__global__ void average_squares(const unsigned char* in, unsigned char* out, int rows, int cols) {
  const int out_rows = ceil_div(rows, 2);
  const int out_cols = ceil_div(cols, 2);
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= out_rows || col >= out_cols) return;

  const int top = 2 * row;
  const int left = 2 * col;
  auto sum = pixel_at(in, rows, cols, top, left);
  sum += pixel_at(in, rows, cols, top, left + 1);
  sum += pixel_at(in, rows, cols, top + 1, left);
  sum += pixel_at(in, rows, cols, top + 1, left + 1);
  out[row * out_cols + col] = (sum + 2) / 4;
}

void halve_image(const unsigned char* in, unsigned char* out, int rows, int cols) {
  if (rows == 0 || cols == 0) return;

  const dim3 block(16, 16);
  const dim3 grid(ceil_div(cols / 2, block.x), ceil_div(rows / 2, block.y));
  average_squares<<<grid, block>>>(in, out, rows, cols);
  CUDA_CHECK(cudaGetLastError());
}
