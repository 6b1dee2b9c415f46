// Practice 17a: each thread applies both Sobel filters to the window of its pixel.
#include "exercise.hpp"
#include "support/ceil_div.hpp"
#include "support/cuda_check.hpp"

using namespace warpwise;  // For ceil_div.

constexpr int kBlockCols = 32;  // A warp is one row of the block.
constexpr int kBlockRows = 8;

// The index from 0 to size - 1 that is nearest to i.
__device__ int clamp_index(int i, int size) { return min(max(i, 0), size - 1); }

__device__ float edge_strength(const float window[3][3]) {
  const float left = window[0][0] + 2 * window[1][0] + window[2][0];
  const float right = window[0][2] + 2 * window[1][2] + window[2][2];
  const float top = window[0][0] + 2 * window[0][1] + window[0][2];
  const float bottom = window[2][0] + 2 * window[2][1] + window[2][2];
  const float gx = right - left;
  const float gy = bottom - top;
  return sqrtf(gx * gx + gy * gy);
}

__global__ void find_edges(const float* image, float* strength, int rows, int cols) {
  const int col = blockIdx.x * kBlockCols + threadIdx.x;
  const int row = blockIdx.y * kBlockRows + threadIdx.y;
  if (row >= rows || col >= cols) return;

  float window[3][3];
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) {
      window[i][j] = image[clamp_index(row - 1 + i, rows) * cols + clamp_index(col - 1 + j, cols)];
    }
  }
  strength[row * cols + col] = edge_strength(window);
}

void sobel_edges(const float* image, float* strength, int rows, int cols) {
  if (rows == 0 || cols == 0) return;
  const dim3 block(kBlockCols, kBlockRows);
  const dim3 grid(ceil_div(cols, kBlockCols), ceil_div(rows, kBlockRows));
  find_edges<<<grid, block>>>(image, strength, rows, cols);
  CUDA_CHECK(cudaGetLastError());
}
