// kind: not-finite
// Softmax takes expf of the raw scores, which overflows above 88, and the row becomes NaN.
// severity: warning
// says: computes exp(92), which overflows a float
// says: subtract the largest argument
#include <cuda_runtime.h>
#include <cmath>
#include <cstdio>

__global__ void softmax(float* row) {
  float x = row[threadIdx.x];
#ifdef FIXED
  float top = x;
  for (int d = 16; d; d /= 2) top = fmaxf(top, __shfl_xor_sync(~0u, top, d));
  x -= top;
#endif
  float e = expf(x);  // <- fault
  float sum = e;
  for (int d = 16; d; d /= 2) sum += __shfl_xor_sync(~0u, sum, d);
  row[threadIdx.x] = e / sum;
}

int main() {
  float h[32], *d, sum = 0;
  for (int i = 0; i < 32; i++) h[i] = 4.0f * i;
  cudaMalloc(&d, sizeof h);
  cudaMemcpy(d, h, sizeof h, cudaMemcpyHostToDevice);
  softmax<<<1, 32>>>(d);
  cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
  cudaFree(d);
  for (float p : h) sum += p;
  bool good = std::fabs(sum - 1) < 1e-4f;
  std::puts(good ? "ok" : "wrong");
  return good ? 0 : 1;
}
