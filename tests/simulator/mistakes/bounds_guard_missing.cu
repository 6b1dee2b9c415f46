// kind: out-of-bounds
// says: no bounds check
// The grid is rounded up to whole blocks, but the kernel never checks that its index is below n.
#include <cuda_runtime.h>
#include <cstdio>
#include <vector>

__global__ void add(const int* a, const int* b, int* c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
#ifdef FIXED
  if (i >= n) return;
#endif
  c[i] = a[i] + b[i];  // <- fault
}

int main() {
  const int n = 1000;
  const size_t bytes = n * sizeof(int);
  std::vector<int> a(n), b(n), c(n);
  for (int i = 0; i < n; i++) {
    a[i] = i;
    b[i] = 2 * i + 1;
  }
  int *da, *db, *dc;
  cudaMalloc(&da, bytes);
  cudaMalloc(&db, bytes);
  cudaMalloc(&dc, bytes);
  cudaMemcpy(da, a.data(), bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(db, b.data(), bytes, cudaMemcpyHostToDevice);
  add<<<(n + 255) / 256, 256>>>(da, db, dc, n);
  cudaMemcpy(c.data(), dc, bytes, cudaMemcpyDeviceToHost);
  cudaFree(da);
  cudaFree(db);
  cudaFree(dc);
  bool good = true;
  for (int i = 0; i < n; i++) good = good && c[i] == a[i] + b[i];
  std::puts(good ? "ok" : "wrong");
  return good ? 0 : 1;
}
