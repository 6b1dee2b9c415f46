// Practice 25a: a matrix product with bias and ReLU in its epilogue.
#include <cstdint>

#include "exercise.hpp"
#include "support/ceil_div.hpp"
#include "support/cuda_check.hpp"

using namespace warpwise;  // For ceil_div.

constexpr int kSide = 16;              // A block has kSide x kSide threads.
constexpr int kPatch = 8;              // A thread computes kPatch x kPatch elements of y,
constexpr int kTile = kSide * kPatch;  // and so a block computes kTile x kTile.
constexpr int kDepth = 8;              // The terms that one round adds to each sum.
constexpr int kThreads = kSide * kSide;
static_assert(kTile * kDepth == 4 * kThreads, "Each thread loads one float4 of each tile.");

// Indexed by term, then by row of x or of weights. The padding keeps its rows aligned.
using Tile = float[kDepth][kTile + 4];

// Four terms from a row of x or of weights, with 0 for those that lie outside.
__device__ float4 load_terms(const float* matrix, int rows, int k, int row, int term) {
  if (row >= rows || term >= k) return make_float4(0, 0, 0, 0);
  const float* first = matrix + row * k + term;
  const bool aligned = reinterpret_cast<std::uintptr_t>(first) % sizeof(float4) == 0;
  if (aligned && term + 3 < k) return *reinterpret_cast<const float4*>(first);
  return make_float4(first[0], term + 1 < k ? first[1] : 0, term + 2 < k ? first[2] : 0,
                     term + 3 < k ? first[3] : 0);
}

__device__ void store_terms(Tile& tile, int row, int term, float4 four) {
  tile[term][row] = four.x;
  tile[term + 1][row] = four.y;
  tile[term + 2][row] = four.z;
  tile[term + 3][row] = four.w;
}

// Where in the block tile a thread has its row or column i. They come in groups of four.
__device__ int place(int thread, int i) { return (i / 4 * kSide + thread) * 4 + i % 4; }

// Reads a thread's kPatch values for one term.
__device__ void read_values(const float* tile_row, int thread, float* values) {
#pragma unroll
  for (int i = 0; i < kPatch; i += 4) {
    const float4 four = *reinterpret_cast<const float4*>(&tile_row[place(thread, i)]);
    values[i] = four.x;
    values[i + 1] = four.y;
    values[i + 2] = four.z;
    values[i + 3] = four.w;
  }
}

__global__ void __launch_bounds__(kThreads, 2)
    dense_relu(const float* x, const float* weights, const float* bias, float* y, int m, int n,
               int k) {
  alignas(16) __shared__ Tile tile_x[2];
  alignas(16) __shared__ Tile tile_w[2];

  const int first_row = blockIdx.y * kTile;
  const int first_col = blockIdx.x * kTile;

  // The terms lie along the rows of both matrices, so one rule loads both tiles.
  const int element = 4 * (threadIdx.y * kSide + threadIdx.x);
  const int load_row = element / kDepth;
  const int load_term = element % kDepth;
  float4 next_x = load_terms(x, m, k, first_row + load_row, load_term);
  float4 next_w = load_terms(weights, n, k, first_col + load_row, load_term);

  float sums[kPatch][kPatch] = {};
  for (int start = 0; start < k; start += kDepth) {
    const int buffer = start / kDepth % 2;
    store_terms(tile_x[buffer], load_row, load_term, next_x);
    store_terms(tile_w[buffer], load_row, load_term, next_w);
    __syncthreads();

    next_x = load_terms(x, m, k, first_row + load_row, start + kDepth + load_term);
    next_w = load_terms(weights, n, k, first_col + load_row, start + kDepth + load_term);

#pragma unroll
    for (int term = 0; term < kDepth; ++term) {
      float from_x[kPatch];
      float from_w[kPatch];
      read_values(tile_x[buffer][term], threadIdx.y, from_x);
      read_values(tile_w[buffer][term], threadIdx.x, from_w);
#pragma unroll
      for (int i = 0; i < kPatch; ++i) {
#pragma unroll
        for (int j = 0; j < kPatch; ++j) sums[i][j] += from_x[i] * from_w[j];
      }
    }
  }

  // The epilogue. One load of a bias serves all of the thread's rows.
#pragma unroll
  for (int j = 0; j < kPatch; ++j) {
    const int col = first_col + place(threadIdx.x, j);
    if (col >= n) continue;
    const float col_bias = bias[col];
#pragma unroll
    for (int i = 0; i < kPatch; ++i) {
      const int row = first_row + place(threadIdx.y, i);
      if (row < m) y[row * n + col] = fmaxf(sums[i][j] + col_bias, 0.0f);
    }
  }
}

void dense_relu_layer(const float* x, const float* weights, const float* bias, float* y, int m,
                      int n, int k) {
  if (m == 0 || n == 0) return;
  const dim3 block(kSide, kSide);
  const dim3 grid(ceil_div(n, kTile), ceil_div(m, kTile));
  dense_relu<<<grid, block>>>(x, weights, bias, y, m, n, k);
  CUDA_CHECK(cudaGetLastError());
}
