// Practice 22a: a program in two files.
#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <vector>

#include "sensor.cuh"

// Ends the program with a message if a CUDA call has failed.
void check(cudaError_t code, const char* step) {
  if (code == cudaSuccess) return;
  std::fprintf(stderr, "%s failed: %s\n", step, cudaGetErrorString(code));
  std::exit(1);
}

__global__ void convert(float* values, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) values[i] = to_celsius(values[i]);
}

// Replaces the readings by temperatures, and returns how many were faulty.
unsigned convert_on_gpu(std::vector<float>& values, const Calibration& measured) {
  const int n = static_cast<int>(values.size());
  if (n == 0) return 0;  // CUDA refuses a grid with no blocks.
  check(cudaMemcpyToSymbol(calibration, &measured, sizeof measured), "Copying the calibration");

  const size_t bytes = n * sizeof(float);
  float* on_device = nullptr;
  check(cudaMalloc(&on_device, bytes), "Allocating the readings");
  check(cudaMemcpy(on_device, values.data(), bytes, cudaMemcpyHostToDevice), "Copying them in");

  const int threads = 256;
  convert<<<(n + threads - 1) / threads, threads>>>(on_device, n);
  check(cudaGetLastError(), "Launching the kernel");

  check(cudaMemcpy(values.data(), on_device, bytes, cudaMemcpyDeviceToHost), "Copying them out");
  check(cudaFree(on_device), "Freeing the readings");
  unsigned faulty = 0;
  check(cudaMemcpyFromSymbol(&faulty, faulty_readings, sizeof faulty), "Copying the count");
  return faulty;
}

int main() {
  int n = 0;
  Calibration measured{};
  if (!(std::cin >> n >> measured.gain >> measured.offset) || n < 0) {
    std::fprintf(stderr, "The input must begin with n, the gain and the offset.\n");
    return 1;
  }
  std::vector<float> values(n);
  for (float& value : values) {
    if (std::cin >> value) continue;
    std::fprintf(stderr, "The input must have %d readings.\n", n);
    return 1;
  }

  const unsigned faulty = convert_on_gpu(values, measured);
  for (const float value : values) std::printf("%g\n", value);
  std::printf("%u\n", faulty);
  return 0;
}
