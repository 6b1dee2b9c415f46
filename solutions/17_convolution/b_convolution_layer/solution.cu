// Practice 17b: a block loads a tile of each input channel, and uses it for four output channels.
#include "exercise.hpp"
#include "support/ceil_div.hpp"
#include "support/cuda_check.hpp"

using namespace warpwise;  // For ceil_div.

constexpr int kBlockCols = 32;  // A warp is one row of the block.
constexpr int kBlockRows = 8;
constexpr int kTileCols = kBlockCols + 2;
constexpr int kTileRows = kBlockRows + 2;
constexpr int kGroup = 4;  // The output channels that one block computes.

// Copies the block's pixels of one channel, and their halo. The whole block must call it.
__device__ void load_tile(float tile[kTileRows][kTileCols], const float* channel, int rows,
                          int cols) {
  const int top = blockIdx.y * kBlockRows;
  const int left = blockIdx.x * kBlockCols;
  for (int tile_y = threadIdx.y; tile_y < kTileRows; tile_y += kBlockRows) {
    for (int tile_x = threadIdx.x; tile_x < kTileCols; tile_x += kBlockCols) {
      const int row = top - 1 + tile_y;
      const int col = left - 1 + tile_x;
      const bool inside = row >= 0 && row < rows && col >= 0 && col < cols;
      tile[tile_y][tile_x] = inside ? channel[row * cols + col] : 0.0f;
    }
  }
}

__device__ float filter_window(const float tile[kTileRows][kTileCols], const float* filter) {
  float sum = 0;
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) sum += filter[i * 3 + j] * tile[threadIdx.y + i][threadIdx.x + j];
  }
  return sum;
}

__global__ void apply_layer(const float* input, const float* weights, const float* bias,
                            float* output, LayerShape shape) {
  __shared__ float tile[kTileRows][kTileCols];
  const int pixels = shape.rows * shape.cols;
  const int first_out = blockIdx.z * kGroup;

  float sums[kGroup] = {};
  for (int in = 0; in < shape.in_channels; ++in) {
    load_tile(tile, input + in * pixels, shape.rows, shape.cols);
    __syncthreads();  // The tile is complete.
    for (int k = 0; k < kGroup; ++k) {
      const int out = first_out + k;
      if (out >= shape.out_channels) break;
      sums[k] += filter_window(tile, weights + (out * shape.in_channels + in) * 9);
    }
    __syncthreads();  // No thread needs this channel's tile any more.
  }

  const int col = blockIdx.x * kBlockCols + threadIdx.x;
  const int row = blockIdx.y * kBlockRows + threadIdx.y;
  if (row >= shape.rows || col >= shape.cols) return;  // Only now: this thread had pixels to load.
  for (int k = 0; k < kGroup; ++k) {
    const int out = first_out + k;
    if (out < shape.out_channels)
      output[out * pixels + row * shape.cols + col] = sums[k] + bias[out];
  }
}

void convolution_layer(const float* input, const float* weights, const float* bias, float* output,
                       LayerShape shape) {
  if (shape.out_channels == 0 || shape.rows == 0 || shape.cols == 0) return;
  const dim3 block(kBlockCols, kBlockRows);
  const dim3 grid(ceil_div(shape.cols, kBlockCols), ceil_div(shape.rows, kBlockRows),
                  ceil_div(shape.out_channels, kGroup));
  apply_layer<<<grid, block>>>(input, weights, bias, output, shape);
  CUDA_CHECK(cudaGetLastError());
}
