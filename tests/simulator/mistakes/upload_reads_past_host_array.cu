// kind: bad-copy
// says: which holds 256 bytes
// A helper that takes a count is given bytes, so it allocates and uploads four times what the
// host's vector holds.
#include <cuda_runtime.h>
#include <cstdio>
#include <vector>

int* upload(const int* h, size_t count) {
  int* d;
  cudaMalloc(&d, count * sizeof(int));
  cudaMemcpy(d, h, count * sizeof(int), cudaMemcpyHostToDevice);  // <- fault
  return d;
}

int main() {
  std::vector<int> h(64, 3), back(64);
#ifdef FIXED
  int* d = upload(h.data(), h.size());
#else
  int* d = upload(h.data(), h.size() * sizeof(int));
#endif
  cudaMemcpy(back.data(), d, back.size() * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d);
  std::puts(back == h ? "ok" : "wrong");
  return back == h ? 0 : 1;
}
