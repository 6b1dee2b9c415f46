// The host's clock is stopped straight after the launch, so it does not time the kernel.
// kind: bad-timing
// severity: warning
// says: Call cudaDeviceSynchronize() before the clock is stopped
#include <chrono>
#include <cstdio>

using Clock = std::chrono::steady_clock;

__global__ void mix(unsigned* values, int rounds) {
  unsigned x = threadIdx.x;
  for (int round = 0; round < rounds; round++) x = (x ^ (x >> 7)) * 2654435761U + 1;
  values[threadIdx.x] = x;
}

int main() {
  unsigned* values;
  cudaMalloc(&values, 32 * sizeof(unsigned));
  auto start = Clock::now();
  mix<<<1, 32>>>(values, 10000);
#ifdef FIXED
  cudaDeviceSynchronize();
#endif
  auto stop = Clock::now();  // <- fault
  cudaFree(values);
  std::puts(stop >= start ? "ok" : "wrong");
}
