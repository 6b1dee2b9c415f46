// A download is as long as the device's buffer, but the host's array is shorter.
// kind: bad-copy
// says: `first`, which holds 16 bytes
#include "../programs/checking.hpp"

int main() {
  int *values, first[4];
  const std::size_t bytes = 6 * sizeof(int);
  cudaMalloc(&values, bytes);
  cudaMemset(values, 0, bytes);
#ifdef FIXED
  cudaMemcpy(first, values, sizeof first, cudaMemcpyDeviceToHost);
#else
  cudaMemcpy(first, values, bytes, cudaMemcpyDeviceToHost);  // <- fault
#endif
  cudaFree(values);
  std::puts(first[3] == 0 ? "ok" : "wrong");
}
