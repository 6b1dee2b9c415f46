// Practice 19b: draw the Mandelbrot set, with few inactive lanes.
#include "exercise.hpp"
#include "support/ceil_div.hpp"
#include "support/cuda_check.hpp"

using namespace warpwise;  // For ceil_div.

__device__ int escape_count(float cx, float cy, int limit) {
  float x = 0;
  float y = 0;
  int count = 0;
  while (count < limit && x * x + y * y <= 4) {
    const float next_x = x * x - y * y + cx;
    y = 2 * x * y + cy;
    x = next_x;
    ++count;
  }
  return count;
}

__global__ void count_each_pixel(int* counts, MandelbrotView view, int limit) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (col >= view.width || row >= view.height) return;
  const float cx = view.left + col * view.step;
  const float cy = view.top - row * view.step;
  counts[row * view.width + col] = escape_count(cx, cy, limit);
}

void escape_counts(int* counts, MandelbrotView view, int limit) {
  if (view.width == 0 || view.height == 0) return;
  const dim3 block(8, 16);  // A warp covers 8 x 4 pixels, which tend to have similar counts.
  const dim3 grid(ceil_div(view.width, block.x), ceil_div(view.height, block.y));
  count_each_pixel<<<grid, block>>>(counts, view, limit);
  CUDA_CHECK(cudaGetLastError());
}
