// Practice 03a: convert a colour image to greyscale.
#include "exercise.hpp"
#include "support/ceil_div.hpp"
#include "support/cuda_check.hpp"

using namespace warpwise;  // For ceil_div.

__global__ void convert_pixels(const unsigned char* rgb, unsigned char* grey, int rows, int cols) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;

  if (row < rows && col < cols) {
    const int pixel = row * cols + col;
    const float red = rgb[3 * pixel];
    const float green = rgb[3 * pixel + 1];
    const float blue = rgb[3 * pixel + 2];
    const float brightness = 0.299f * red + 0.587f * green + 0.114f * blue;
    // The conversion drops the fraction, so round first.
    grey[pixel] = static_cast<unsigned char>(roundf(brightness));
  }
}

void colour_to_greyscale(const unsigned char* rgb, unsigned char* grey, int rows, int cols) {
  if (rows == 0 || cols == 0) return;  // CUDA refuses a grid with no blocks.

  const dim3 block(16, 16);
  const dim3 grid(ceil_div(cols, block.x), ceil_div(rows, block.y));
  convert_pixels<<<grid, block>>>(rgb, grey, rows, cols);
  CUDA_CHECK(cudaGetLastError());
}
