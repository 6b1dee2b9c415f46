// kind: restrict-alias
// says: Arguments 1 and 2 point to the same memory
// A kernel promises with __restrict__ that input and output differ, and is then run in place to get
// running sums.
#include <cuda_runtime.h>
#include <cstdio>

constexpr int ROWS = 32, COLS = 4;

#ifdef FIXED
__global__ void add_left(const int* in, int* out) {
#else
__global__ void add_left(const int* __restrict__ in, int* __restrict__ out) {
#endif
  int at = threadIdx.x * COLS;
  for (int c = 1; c < COLS; c++) out[at + c] = in[at + c] + in[at + c - 1];  // <- fault
}

int main() {
  int h[ROWS * COLS], *d;
  for (int& x : h) x = 1;
  cudaMalloc(&d, sizeof h);
  cudaMemcpy(d, h, sizeof h, cudaMemcpyHostToDevice);
  add_left<<<1, ROWS>>>(d, d);
  cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
  cudaFree(d);
  bool good = true;
  for (int i = 0; i < ROWS * COLS; i++) good = good && h[i] == i % COLS + 1;
  std::puts(good ? "ok" : "wrong");
  return good ? 0 : 1;
}
