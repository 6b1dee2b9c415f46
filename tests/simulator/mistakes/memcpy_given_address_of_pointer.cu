// kind: bad-copy
// says: Pass the pointer itself, without &
// The destination of a copy is written &to, as for cudaMalloc, so it is the pointer variable and
// not the buffer.
#include <cuda_runtime.h>
#include <cstdio>

int main() {
  int h[2] = {4, 9}, back[2] = {}, *from,
      *to;  // no more bytes than a pointer has, so the stack is safe
  cudaMalloc(&from, sizeof h);
  cudaMalloc(&to, sizeof h);
  int* kept = to;
  cudaMemset(to, 0, sizeof h);
  cudaMemcpy(from, h, sizeof h, cudaMemcpyHostToDevice);
#ifdef FIXED
  cudaMemcpy(to, from, sizeof h, cudaMemcpyDeviceToDevice);
#else
  cudaMemcpy(&to, from, sizeof h, cudaMemcpyDeviceToDevice);  // <- fault
#endif
  cudaMemcpy(back, kept, sizeof h, cudaMemcpyDeviceToHost);
  cudaFree(from);
  cudaFree(kept);
  bool good = back[0] == 4 && back[1] == 9;
  std::puts(good ? "ok" : "wrong");
  return good ? 0 : 1;
}
