// kind: uninitialized
// severity: warning
// says: CUDA does not promise that
// Counts in fresh managed memory are added to without being cleared, although nothing promises
// zeros there.
#include <cuda_runtime.h>
#include <cstdio>

__global__ void count(int* bins) {
  atomicAdd(&bins[threadIdx.x % 8], 1);  // <- fault
}

int main() {
  int* bins;
  cudaMallocManaged(&bins, 8 * sizeof(int));
#ifdef FIXED
  for (int b = 0; b < 8; b++) bins[b] = 0;
#endif
  count<<<1, 64>>>(bins);
  cudaDeviceSynchronize();
  bool good = true;
  for (int b = 0; b < 8; b++) good = good && bins[b] == 8;
  cudaFree(bins);
  std::puts(good ? "ok" : "wrong");
  return good ? 0 : 1;
}
