// Practice 09a: rotate an image clockwise by 90 degrees.
#include "exercise.hpp"
#include "support/ceil_div.hpp"
#include "support/cuda_check.hpp"

using namespace warpwise;  // For ceil_div.

constexpr int kTile = 32;      // A row of a tile is one warp wide.
constexpr int kBlockRows = 8;  // The block covers its tile in four steps of eight rows.

// in is rows x cols, and out is cols x rows.
__global__ void rotate_tiles(const unsigned* in, unsigned* out, int rows, int cols) {
  __shared__ unsigned tile[kTile][kTile + 1];  // Padded, so that a column lies in 32 banks.

  const int top = blockIdx.y * kTile;   // The tile's first row in `in`,
  const int left = blockIdx.x * kTile;  // and its first column.
  const int x = threadIdx.x;

  for (int y = threadIdx.y; y < kTile; y += kBlockRows) {
    const int row = top + y;
    const int col = left + x;
    if (row < rows && col < cols) tile[y][x] = in[row * cols + col];
  }

  __syncthreads();

  // Now x runs down a column of `in`, which is a row of `out` from right to left.
  for (int y = threadIdx.y; y < kTile; y += kBlockRows) {
    const int row = top + x;
    const int col = left + y;
    if (row < rows && col < cols) out[col * rows + (rows - 1 - row)] = tile[x][y];
  }
}

void rotate_clockwise(const unsigned* in, unsigned* out, int rows, int cols) {
  if (rows == 0 || cols == 0) return;

  const dim3 block(kTile, kBlockRows);
  const dim3 grid(ceil_div(cols, kTile), ceil_div(rows, kTile));
  rotate_tiles<<<grid, block>>>(in, out, rows, cols);
  CUDA_CHECK(cudaGetLastError());
}
