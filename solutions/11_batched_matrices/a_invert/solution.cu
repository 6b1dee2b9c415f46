// Practice 11a: invert many small matrices.
#include "exercise.hpp"
#include "support/cuda_check.hpp"

constexpr int kMostThreads = 256;

// One block inverts one matrix. It needs dynamic shared memory for 2 * n * n + n floats.
__global__ void invert(const float* matrices, float* inverses, int n) {
  const int width = 2 * n;
  extern __shared__ float memory[];
  float* augmented = memory;            // n rows of `width` floats.
  float* factors = memory + n * width;  // A copy of the pivot's column.

  const int first = blockIdx.x * n * n;
  for (int element = threadIdx.x; element < n * n; element += blockDim.x) {
    const int row = element / n;
    const int col = element % n;
    augmented[row * width + col] = matrices[first + element];
    augmented[row * width + n + col] = row == col ? 1 : 0;
  }
  __syncthreads();

  for (int p = 0; p < n; ++p) {
    for (int row = threadIdx.x; row < n; row += blockDim.x) {
      factors[row] = augmented[row * width + p];
    }
    __syncthreads();  // Column p is saved before anybody changes it.

    for (int col = threadIdx.x; col < width; col += blockDim.x) {
      augmented[p * width + col] /= factors[p];
    }
    __syncthreads();  // Row p is finished before anybody uses it.

    for (int element = threadIdx.x; element < n * width; element += blockDim.x) {
      const int row = element / width;
      const int col = element % width;
      if (row != p) augmented[element] -= factors[row] * augmented[p * width + col];
    }
    __syncthreads();  // This step is finished before the next one begins.
  }

  for (int element = threadIdx.x; element < n * n; element += blockDim.x) {
    const int row = element / n;
    const int col = element % n;
    inverses[first + element] = augmented[row * width + n + col];
  }
}

void invert_batch(const float* matrices, float* inverses, int n, int count) {
  if (n == 0 || count == 0) return;
  const int elements = 2 * n * n;  // Of the augmented matrix.
  const int threads = elements < kMostThreads ? elements : kMostThreads;
  const std::size_t shared_bytes = (elements + n) * sizeof(float);
  invert<<<count, threads, shared_bytes>>>(matrices, inverses, n);
  CUDA_CHECK(cudaGetLastError());
}
