// Prints the time and the peak memory of a vector add of 10^8 floats, from allocation to its end.
#include <sys/resource.h>

#include <chrono>
#include <cstdio>

constexpr int kCount = 100'000'000, kThreads = 256;

__global__ void fill(float* a, float* b) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < kCount) a[i] = 1, b[i] = static_cast<float>(i % 1000);
}

__global__ void add(const float* a, const float* b, float* c) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < kCount) c[i] = a[i] + b[i];
}

template <class Work>
double seconds(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  cudaDeviceSynchronize();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

int main() {
  constexpr int kBlocks = (kCount + kThreads - 1) / kThreads;
  float *a, *b, *c, last = 0;
  for (float** buffer : {&a, &b, &c}) cudaMalloc(buffer, kCount * sizeof(float));
  const double filling = seconds([&] { fill<<<kBlocks, kThreads>>>(a, b); });
  const double adding = seconds([&] { add<<<kBlocks, kThreads>>>(a, b, c); });
  cudaMemcpy(&last, c + kCount - 1, sizeof last, cudaMemcpyDeviceToHost);
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::printf("fill %.2f s, add %.2f s, peak memory %ld MiB for buffers of %zu MiB\n", filling,
              adding, usage.ru_maxrss >> 10, 3 * sizeof(float) * kCount >> 20);
  for (float* buffer : {a, b, c}) cudaFree(buffer);
  return last == 1000 ? 0 : 1;
}
