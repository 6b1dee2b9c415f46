// kind: race
// Writer and reader wait at two different named barriers, so nothing orders them.
#include <cstdio>

__global__ void hand_over(int* value) {
  __shared__ int box;
  if (threadIdx.x == 0) box = *value + 1;
#ifdef FIXED
  asm volatile("bar.sync 1, 128;" ::: "memory");
#else
  asm volatile("bar.sync %0, 64;" ::"r"(1 + threadIdx.x / 64) : "memory");
#endif
  if (threadIdx.x == 127) value[1] = box;  // <- fault
}

int main() {
  int h[2] = {6, 0}, *d;
  cudaMalloc(&d, sizeof h);
  cudaMemcpy(d, h, sizeof h, cudaMemcpyHostToDevice);
  hand_over<<<1, 128>>>(d);
  cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
  cudaFree(d);
  bool good = h[1] == 7;
  std::puts(good ? "ok" : "wrong");
  return good ? 0 : 1;
}
