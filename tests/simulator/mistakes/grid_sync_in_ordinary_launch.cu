// kind: invalid-launch
// says: cudaLaunchCooperativeKernel
// A kernel that calls grid.sync() is started with <<< >>> instead of a cooperative launch.
#include <cooperative_groups.h>
#include <cuda_runtime.h>
#include <cstdio>

constexpr int N = 64;

__global__ void mirror(int* a, int* b) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  a[i] = i;
  cooperative_groups::this_grid().sync();  // <- fault
  b[i] = a[N - 1 - i];
}

int main() {
  int h[N] = {}, *a, *b;
  cudaMalloc(&a, sizeof h);
  cudaMalloc(&b, sizeof h);
#ifdef FIXED
  void* args[] = {&a, &b};
  cudaLaunchCooperativeKernel((void*)mirror, 2, N / 2, args);
#else
  mirror<<<2, N / 2>>>(a, b);
#endif
  cudaMemcpy(h, b, sizeof h, cudaMemcpyDeviceToHost);
  cudaFree(a);
  cudaFree(b);
  bool good = true;
  for (int i = 0; i < N; i++) good = good && h[i] == N - 1 - i;
  std::puts(good ? "ok" : "wrong");
  return good ? 0 : 1;
}
