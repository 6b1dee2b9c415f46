// kind: race
// A block-wide sum is called twice, and the second call refills the shared array while slow warps
// still read it.
#include <cstdio>

__device__ int block_sum(int value) {
  __shared__ int part[2];
  value = __shfl_sync(~0u, value, 0);
  if (threadIdx.x % 32 == 0) part[threadIdx.x / 32] = value;
  __syncthreads();
  int sum = part[0] + part[1];
#ifdef FIXED
  __syncthreads();
#endif
  return sum;
}

__global__ void twice(int* out) {
  int first = block_sum(threadIdx.x);
  out[threadIdx.x] = block_sum(first);  // <- fault
}

int main() {
  int h[64], *d;
  cudaMalloc(&d, sizeof h);
  twice<<<1, 64>>>(d);
  cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
  cudaFree(d);
  bool good = h[0] == 64 && h[63] == 64;
  std::puts(good ? "ok" : "wrong");
  return good ? 0 : 1;
}
