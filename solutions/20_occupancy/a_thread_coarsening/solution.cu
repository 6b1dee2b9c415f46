// Practice 20a: a map of electric potential, with few loads.
#include "exercise.hpp"
#include "support/ceil_div.hpp"
#include "support/cuda_check.hpp"

using namespace warpwise;  // For ceil_div.

constexpr int kFactor = 4;  // A thread computes so many points of one row.

__global__ void sum_potentials(const ChargedAtom* atoms, int count, float* potential, int rows,
                               int cols) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  const int first_col = blockIdx.x * blockDim.x * kFactor + threadIdx.x;
  const int spacing = blockDim.x;  // Between a thread's columns, so that stores are coalesced.
  if (row >= rows || first_col >= cols) return;

  float sums[kFactor] = {};
  for (int i = 0; i < count; ++i) {
    const ChargedAtom atom = atoms[i];
    const float dy = row - atom.y;
    const float dy2_dz2 = dy * dy + atom.z * atom.z;  // The same for all points of a row.
#pragma unroll
    for (int j = 0; j < kFactor; ++j) {
      const float dx = first_col + j * spacing - atom.x;
      sums[j] += atom.charge * rsqrtf(dx * dx + dy2_dz2);
    }
  }

#pragma unroll
  for (int j = 0; j < kFactor; ++j) {
    const int col = first_col + j * spacing;
    if (col < cols) potential[row * cols + col] = sums[j];
  }
}

void potential_map(const ChargedAtom* atoms, int count, float* potential, int rows, int cols) {
  if (rows == 0 || cols == 0) return;
  const dim3 block(32, 4);
  const dim3 grid(ceil_div(cols, block.x * kFactor), ceil_div(rows, block.y));
  sum_potentials<<<grid, block>>>(atoms, count, potential, rows, cols);
  CUDA_CHECK(cudaGetLastError());
}
