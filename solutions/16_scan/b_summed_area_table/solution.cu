// Practice 16b: a warp scans each row, and then a thread scans each column.
#include "exercise.hpp"
#include "support/ceil_div.hpp"
#include "support/cuda_check.hpp"

using namespace warpwise;  // For ceil_div.

constexpr int kWarp = 32;
constexpr int kBlock = 128;
constexpr int kRowsInBlock = kBlock / kWarp;
constexpr unsigned kAllLanes = 0xffffffff;

// The sum of `value` over this lane and those before it. The whole warp must call it.
__device__ unsigned warp_scan(unsigned value) {
  const int lane = threadIdx.x % kWarp;
  for (int distance = 1; distance < kWarp; distance *= 2) {
    const unsigned earlier = __shfl_up_sync(kAllLanes, value, distance);
    if (lane >= distance) value += earlier;
  }
  return value;
}

__global__ void scan_rows(const unsigned char* image, unsigned* table, int rows, int cols) {
  const int lane = threadIdx.x % kWarp;
  const int row = blockIdx.x * kRowsInBlock + threadIdx.x / kWarp;
  if (row >= rows) return;  // All the lanes of a warp have the same row, so they return together.

  unsigned offset = 0;  // The sum of the row's pixels before column `first`.
  for (int first = 0; first < cols; first += kWarp) {
    const int col = first + lane;
    const unsigned sum = offset + warp_scan(col < cols ? image[row * cols + col] : 0);
    if (col < cols) table[row * cols + col] = sum;
    offset = __shfl_sync(kAllLanes, sum, kWarp - 1);
  }
}

__global__ void scan_columns(unsigned* table, int rows, int cols) {
  const int col = blockIdx.x * kBlock + threadIdx.x;
  if (col >= cols) return;

  unsigned sum = 0;
  for (int row = 0; row < rows; ++row) {
    sum += table[row * cols + col];
    table[row * cols + col] = sum;
  }
}

void summed_area_table(const unsigned char* image, unsigned* table, int rows, int cols) {
  if (rows == 0 || cols == 0) return;
  scan_rows<<<ceil_div(rows, kRowsInBlock), kBlock>>>(image, table, rows, cols);
  CUDA_CHECK(cudaGetLastError());
  scan_columns<<<ceil_div(cols, kBlock), kBlock>>>(table, rows, cols);
  CUDA_CHECK(cudaGetLastError());
}
