// Practice 02a: SAXPY as a whole program.
#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <vector>

// Ends the program with a message if a CUDA call has failed.
void check(cudaError_t code, const char* step) {
  if (code == cudaSuccess) return;
  std::fprintf(stderr, "%s failed: %s\n", step, cudaGetErrorString(code));
  std::exit(1);
}

__global__ void saxpy(int n, float a, const float* x, float* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}

// x and y are in host memory.
void saxpy_on_gpu(int n, float a, const float* x, float* y) {
  if (n == 0) return;  // CUDA refuses a grid with no blocks.
  const size_t bytes = n * sizeof(float);

  float* device_x = nullptr;
  float* device_y = nullptr;
  check(cudaMalloc(&device_x, bytes), "Allocating x");
  check(cudaMalloc(&device_y, bytes), "Allocating y");
  check(cudaMemcpy(device_x, x, bytes, cudaMemcpyHostToDevice), "Copying x");
  check(cudaMemcpy(device_y, y, bytes, cudaMemcpyHostToDevice), "Copying y");

  const int threads = 256;
  const int blocks = (n + threads - 1) / threads;
  saxpy<<<blocks, threads>>>(n, a, device_x, device_y);
  check(cudaGetLastError(), "Launching the kernel");

  check(cudaMemcpy(y, device_y, bytes, cudaMemcpyDeviceToHost), "Copying the result");
  check(cudaFree(device_x), "Freeing x");
  check(cudaFree(device_y), "Freeing y");
}

// False if the input ends early, or holds something that is not a number.
bool read_values(std::vector<float>& values) {
  for (float& value : values) {
    if (!(std::cin >> value)) return false;
  }
  return true;
}

int main() {
  int n = 0;
  float a = 0;
  if (!(std::cin >> n >> a) || n < 0) {
    std::fprintf(stderr, "The input must begin with n, which is at least 0, and a.\n");
    return 1;
  }
  std::vector<float> x(n);
  std::vector<float> y(n);
  if (!read_values(x) || !read_values(y)) {
    std::fprintf(stderr, "The input must have %d numbers for x, and as many for y.\n", n);
    return 1;
  }

  saxpy_on_gpu(n, a, x.data(), y.data());
  for (const float value : y) std::printf("%g\n", value);
  return 0;
}
