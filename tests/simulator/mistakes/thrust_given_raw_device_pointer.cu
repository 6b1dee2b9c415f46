// kind: device-pointer-on-host
// A Thrust algorithm gets raw device pointers and no policy, so it runs on the host.
// says: thrust::device
#include <cuda_runtime.h>
#include <thrust/execution_policy.h>
#include <thrust/reverse.h>
#include <cstdio>

int main() {
  int h[64], *d;
  for (int i = 0; i < 64; i++) h[i] = i;
  cudaMalloc(&d, sizeof h);
  cudaMemcpy(d, h, sizeof h, cudaMemcpyHostToDevice);
#ifdef FIXED
  thrust::reverse(thrust::device, d, d + 64);
#else
  thrust::reverse(d, d + 64);  // <- fault
#endif
  cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
  cudaFree(d);
  bool good = true;
  for (int i = 0; i < 64; i++) good = good && h[i] == 63 - i;
  std::puts(good ? "ok" : "wrong");
  return good ? 0 : 1;
}
