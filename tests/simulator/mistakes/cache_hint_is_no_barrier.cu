// A cache hint chooses a cache. It does not make one thread wait for another.
// kind: race
#include <cstdio>

constexpr int kThreads = 64;

__global__ void reverse(int* staging, int* out) {
  const int t = static_cast<int>(threadIdx.x);
  __stwt(staging + t, t);
#ifdef FIXED
  __syncthreads();
#endif
  out[t] = __ldcg(staging + kThreads - 1 - t);  // <- fault
}

int main() {
  int *staging = nullptr, *out = nullptr, first = 0;
  cudaMalloc(&staging, kThreads * sizeof(int));
  cudaMalloc(&out, kThreads * sizeof(int));
  cudaMemset(staging, 0, kThreads * sizeof(int));
  reverse<<<1, kThreads>>>(staging, out);
  cudaMemcpy(&first, out, sizeof first, cudaMemcpyDeviceToHost);
  cudaFree(staging);
  cudaFree(out);
  std::puts(first == kThreads - 1 ? "ok" : "wrong");
}
