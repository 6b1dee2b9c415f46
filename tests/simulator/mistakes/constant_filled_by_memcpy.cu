// kind: bad-copy
// says: cudaMemcpyToSymbol
// An element of a constant array is given to cudaMemcpy as if its address were on the device.
#include <cuda_runtime.h>

#include <cstdio>

__constant__ int table[3];

int main() {
  const int values[2] = {3, 4};
#ifdef FIXED
  cudaMemcpyToSymbol(table, values, sizeof values, sizeof(int));
#else
  cudaMemcpy(table + 1, values, sizeof values, cudaMemcpyHostToDevice);  // <- fault
#endif
  int back[2] = {};
  cudaMemcpyFromSymbol(back, table, sizeof back, sizeof(int));
  std::puts(back[1] == 4 ? "ok" : "wrong");
}
