// Practice 08a: a matrix product with tiles whose size is chosen at run time.
#include "exercise.hpp"
#include "support/ceil_div.hpp"
#include "support/cuda_check.hpp"

using namespace warpwise;  // For ceil_div.

// Needs blocks of tile x tile threads, and dynamic shared memory for two tiles.
__global__ void multiply(const float* a, const float* b, float* c, int m, int n, int k, int tile) {
  extern __shared__ float tiles[];
  float* tile_a = tiles;
  float* tile_b = tiles + tile * tile;

  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int col = blockIdx.x * tile + x;
  const int row = blockIdx.y * tile + y;

  float sum = 0;
  for (int start = 0; start < k; start += tile) {
    const int a_col = start + x;
    const int b_row = start + y;
    tile_a[y * tile + x] = row < m && a_col < k ? a[row * k + a_col] : 0;
    tile_b[y * tile + x] = b_row < k && col < n ? b[b_row * n + col] : 0;
    __syncthreads();  // Nobody reads the tiles until they are full.

    for (int i = 0; i < tile; ++i) sum += tile_a[y * tile + i] * tile_b[i * tile + x];
    __syncthreads();  // Nobody refills them until everyone has read them.
  }

  if (row < m && col < n) c[row * n + col] = sum;
}

void multiply_with_tile(const float* a, const float* b, float* c, int m, int n, int k, int tile) {
  if (m == 0 || n == 0) return;
  const dim3 block(tile, tile);
  const dim3 grid(ceil_div(n, tile), ceil_div(m, tile));
  const std::size_t shared_bytes = 2 * sizeof(float) * tile * tile;
  multiply<<<grid, block, shared_bytes>>>(a, b, c, m, n, k, tile);
  CUDA_CHECK(cudaGetLastError());
}
