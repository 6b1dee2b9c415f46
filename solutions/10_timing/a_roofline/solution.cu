// Practice 10a: a program that places three kernels on a roofline.
#include <cuda_runtime.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

constexpr int kStride = 8;
constexpr int kSteps = 256;
constexpr int kThreads = 256;
constexpr int kRuns = 5;
constexpr int kMostElements = 100000000;

// Ends the program with a message if a CUDA call has failed.
void check(cudaError_t code, const char* step) {
  if (code == cudaSuccess) return;
  std::fprintf(stderr, "%s failed: %s\n", step, cudaGetErrorString(code));
  std::exit(1);
}

// Every kernel takes the same argument, so one function can time them all.
struct Arrays {
  float* a;  // kStride * n floats. All three are in device memory.
  float* b;
  float* out;
  int n;
};

__global__ void copy_kernel(Arrays arrays) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < arrays.n) arrays.out[i] = arrays.a[i];
}

__global__ void add_kernel(Arrays arrays) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < arrays.n) arrays.out[i] = arrays.a[i] + arrays.b[i];
}

__global__ void strided_kernel(Arrays arrays) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < arrays.n) arrays.out[i] = 2 * arrays.a[kStride * i];
}

__global__ void iterate_kernel(Arrays arrays) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= arrays.n) return;
  float v = arrays.a[i];
  for (int step = 0; step < kSteps; ++step) v = v * 0.5F + 1.0F;
  arrays.out[i] = v;
}

using Kernel = void (*)(Arrays);

void launch(Kernel kernel, Arrays arrays) {
  kernel<<<(arrays.n + kThreads - 1) / kThreads, kThreads>>>(arrays);
  check(cudaGetLastError(), "Launching a kernel");
}

double median_ms(Kernel kernel, Arrays arrays) {
  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
  check(cudaEventCreate(&start), "Creating an event");
  check(cudaEventCreate(&stop), "Creating an event");

  launch(kernel, arrays);  // The warm-up.
  float times[kRuns];
  for (float& ms : times) {
    check(cudaEventRecord(start), "Recording an event");
    launch(kernel, arrays);
    check(cudaEventRecord(stop), "Recording an event");
    check(cudaEventSynchronize(stop), "Running a kernel");
    check(cudaEventElapsedTime(&ms, start, stop), "Reading a time");
  }

  check(cudaEventDestroy(start), "Destroying an event");
  check(cudaEventDestroy(stop), "Destroying an event");
  std::sort(times, times + kRuns);
  return times[kRuns / 2];
}

struct Roofline {
  double gb_per_s;
  double peak_gflops;
};

void print_position(const char* name, double ms, double flops, double bytes, Roofline roofline) {
  const double intensity = flops / bytes;
  const double reached = flops / ms / 1e6;
  const double slope = intensity * roofline.gb_per_s;
  const double roof = std::min(slope, roofline.peak_gflops);
  std::printf("%-8s %8.4g ms %8.4g FLOP/byte %9.5g GFLOP/s  roof %7.5g %6.4g %%  %s\n", name, ms,
              intensity, reached, roof, 100 * reached / roof,
              slope < roofline.peak_gflops ? "memory-bound" : "compute-bound");
}

float* allocate_zeros(size_t count) {
  float* array = nullptr;
  check(cudaMalloc(&array, count * sizeof(float)), "Allocating an array");
  check(cudaMemset(array, 0, count * sizeof(float)), "Clearing an array");
  return array;
}

int main(int argc, char** argv) {
  const long elements = argc == 3 ? std::strtol(argv[1], nullptr, 10) : 0;
  const double peak_gflops = argc == 3 ? std::strtod(argv[2], nullptr) : 0;
  if (elements < 1 || elements > kMostElements || peak_gflops <= 0) {
    std::fprintf(stderr, "Give two arguments: n, from 1 to %d, and the card's peak GFLOP/s.\n",
                 kMostElements);
    return 2;
  }
  const Arrays arrays = {allocate_zeros(kStride * elements), allocate_zeros(elements),
                         allocate_zeros(elements), static_cast<int>(elements)};

  const double n = arrays.n;  // As an int, n times the FLOPs of an element could overflow.
  const double copy_ms = median_ms(copy_kernel, arrays);
  const Roofline roofline = {8 * n / copy_ms / 1e6, peak_gflops};
  std::printf("%-8s %8.4g ms %8.4g GB/s\n", "copy", copy_ms, roofline.gb_per_s);

  print_position("add", median_ms(add_kernel, arrays), n, 12 * n, roofline);
  print_position("strided", median_ms(strided_kernel, arrays), n, 8 * n, roofline);
  print_position("iterate", median_ms(iterate_kernel, arrays), 2 * kSteps * n, 8 * n, roofline);

  for (float* array : {arrays.a, arrays.b, arrays.out}) check(cudaFree(array), "Freeing an array");
  return 0;
}
