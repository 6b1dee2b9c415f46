// kind: shared-alias
// says: a value of `highs` that a write to `lows` has replaced
// Two extern __shared__ arrays are taken for separate ones, but both begin at the same address.
// severity: warning
#include <cuda_runtime.h>
#include <cstdio>

constexpr int N = 64;

__global__ void gap(const int* high, const int* low, int* out) {
  extern __shared__ int highs[];
#ifdef FIXED
  int* lows = highs + N;
#else
  extern __shared__ int lows[];
#endif
  int t = threadIdx.x;
  highs[t] = high[t];
  lows[t] = low[t];  // <- fault
  __syncthreads();
  out[t] = highs[N - 1 - t] - lows[N - 1 - t];
}

int main() {
  int h[3 * N] = {}, *d;
  for (int i = 0; i < N; i++) {
    h[i] = i + 5;
    h[N + i] = i;
  }
  cudaMalloc(&d, sizeof h);
  cudaMemcpy(d, h, sizeof h, cudaMemcpyHostToDevice);
  gap<<<1, N, 2 * N * sizeof(int)>>>(d, d + N, d + 2 * N);
  cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
  cudaFree(d);
  bool good = true;
  for (int i = 0; i < N; i++) good = good && h[2 * N + i] == 5;
  std::puts(good ? "ok" : "wrong");
  return good ? 0 : 1;
}
