// Practice 02b: apply ReLU with a grid that the caller chooses.
#include "exercise.hpp"
#include "support/cuda_check.hpp"

__global__ void relu_elements(const float* in, float* out, int n) {
  const int first = blockIdx.x * blockDim.x + threadIdx.x;
  const int stride = gridDim.x * blockDim.x;  // The number of threads in the grid.
  for (int i = first; i < n; i += stride) {
    out[i] = fmaxf(in[i], 0.0f);
  }
}

void apply_relu(const float* in, float* out, int n, int blocks, int threads) {
  relu_elements<<<blocks, threads>>>(in, out, n);
  CUDA_CHECK(cudaGetLastError());
}
