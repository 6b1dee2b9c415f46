// kind: divide-by-zero
// The total of an empty group is divided by its count of zero.
// says: thread 1 of block 0 stores a value that comes from an integer division by zero
// says: Test the divisor first
#include <cuda_runtime.h>
#include <cstdio>

__global__ void means(int* total, const int* count) {
  int g = threadIdx.x;
#ifdef FIXED
  if (count[g] == 0) return;
#endif
  total[g] /= count[g];  // <- fault
}

int main() {
  int total[4] = {12, 0, 30, 8}, count[4] = {4, 0, 5, 1}, *dt, *dc;
  cudaMalloc(&dt, sizeof total);
  cudaMalloc(&dc, sizeof count);
  cudaMemcpy(dt, total, sizeof total, cudaMemcpyHostToDevice);
  cudaMemcpy(dc, count, sizeof count, cudaMemcpyHostToDevice);
  means<<<1, 4>>>(dt, dc);
  cudaMemcpy(total, dt, sizeof total, cudaMemcpyDeviceToHost);
  cudaFree(dt);
  cudaFree(dc);
  bool good = total[0] == 3 && total[1] == 0 && total[2] == 6 && total[3] == 8;
  std::puts(good ? "ok" : "wrong");
  return good ? 0 : 1;
}
