// Practice 03b: blur a greyscale image.
#include "exercise.hpp"
#include "support/ceil_div.hpp"
#include "support/cuda_check.hpp"

using namespace warpwise;  // For ceil_div.

__global__ void blur_pixels(const float* in, float* out, int rows, int cols, int radius) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;

  if (row < rows && col < cols) {
    float sum = 0;
    int count = 0;
    for (int r = row - radius; r <= row + radius; ++r) {
      for (int c = col - radius; c <= col + radius; ++c) {
        // Near an edge, part of the window is outside the image.
        if (r >= 0 && r < rows && c >= 0 && c < cols) {
          sum += in[r * cols + c];
          ++count;
        }
      }
    }
    out[row * cols + col] = sum / count;
  }
}

void box_blur(const float* in, float* out, int rows, int cols, int radius) {
  if (rows == 0 || cols == 0) return;  // CUDA refuses a grid with no blocks.

  const dim3 block(16, 16);
  const dim3 grid(ceil_div(cols, block.x), ceil_div(rows, block.y));
  blur_pixels<<<grid, block>>>(in, out, rows, cols, radius);
  CUDA_CHECK(cudaGetLastError());
}
