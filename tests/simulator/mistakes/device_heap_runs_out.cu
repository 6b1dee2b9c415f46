// kind: out-of-bounds
// Threads malloc 16 MiB between them from a heap of 8 MiB, and none checks for a null pointer.
// says: heap
#include <cuda_runtime.h>
#include <cstdio>

constexpr int THREADS = 64, EACH = 256 << 10;

__global__ void reserve(int** scratch) {
  int* mine = (int*)malloc(EACH);
  mine[0] = threadIdx.x;  // <- fault
  scratch[threadIdx.x] = mine;
}

__global__ void collect(int** scratch, int* out) {
  out[threadIdx.x] = scratch[threadIdx.x][0];
  free(scratch[threadIdx.x]);
}

int main() {
#ifdef FIXED
  cudaDeviceSetLimit(cudaLimitMallocHeapSize, 64 << 20);
#endif
  int h[THREADS] = {}, **scratch, *out;
  cudaMalloc(&scratch, THREADS * sizeof(int*));
  cudaMalloc(&out, sizeof h);
  reserve<<<1, THREADS>>>(scratch);
  collect<<<1, THREADS>>>(scratch, out);
  cudaMemcpy(h, out, sizeof h, cudaMemcpyDeviceToHost);
  cudaFree(scratch);
  cudaFree(out);
  bool good = true;
  for (int i = 0; i < THREADS; i++) good = good && h[i] == i;
  std::puts(good ? "ok" : "wrong");
  return good ? 0 : 1;
}
