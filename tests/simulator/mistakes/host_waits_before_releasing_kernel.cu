// kind: timeout
// says: The host is waiting for this kernel
// flags: --budget 2000000
#include <cstdio>

__global__ void hold(const volatile int* go, int* seen) {
  while (*go == 0) continue;  // <- fault
  *seen = *go;
}

int main() {
  int *go, *seen, result = 0;
  cudaMallocHost(&go, sizeof *go);
  cudaMalloc(&seen, sizeof *seen);
  *go = 0;
  hold<<<1, 1>>>(go, seen);
#ifndef FIXED
  cudaDeviceSynchronize();
#endif
  *static_cast<volatile int*>(go) = 5;
  cudaMemcpy(&result, seen, sizeof result, cudaMemcpyDeviceToHost);
  cudaFree(seen);
  cudaFreeHost(go);
  std::puts(result == 5 ? "ok" : "wrong");
  return result == 5 ? 0 : 1;
}
