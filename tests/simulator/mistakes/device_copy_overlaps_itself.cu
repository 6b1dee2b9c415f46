// kind: bad-copy
// says: overlap in `d`
// An array is shifted by one place with a copy whose source and destination overlap.
#include <cstdio>
#include <numeric>
#include <vector>

int main() {
  const int n = 1 << 18;
  std::vector<int> h(n);
  std::iota(h.begin(), h.end(), 0);
  int *d, *spare;
  cudaMalloc(&d, n * sizeof(int));
  cudaMalloc(&spare, n * sizeof(int));
  cudaMemcpy(d, h.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  int* from = d;
#ifdef FIXED
  cudaMemcpyAsync(from = spare, d, n * sizeof(int), cudaMemcpyDeviceToDevice);
#endif
  cudaMemcpyAsync(d + 1, from, (n - 1) * sizeof(int), cudaMemcpyDeviceToDevice);  // <- fault
  cudaMemcpy(h.data(), d, n * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d);
  cudaFree(spare);
  bool good = true;
  for (int i = 1; i < n; i++) good = good && h[i] == i - 1;
  std::puts(good ? "ok" : "wrong");
  return good ? 0 : 1;
}
