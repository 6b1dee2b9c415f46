// kind: bad-copy
// says: cudaMemcpyToSymbol
// flags: -DFIRST=0
// flags: -DFIRST=1
// A constant array's name is given to cudaMemcpy as if it were a device pointer.
#include <cuda_runtime.h>

#include <cstdio>

__constant__ int table[FIRST + 2];

int main() {
  const int values[2] = {3, 4};
#ifdef FIXED
  cudaMemcpyToSymbol(table, values, sizeof values, FIRST * sizeof(int));
#else
  cudaMemcpy(table + FIRST, values, sizeof values, cudaMemcpyHostToDevice);  // <- fault
#endif
  int back[2] = {};
  cudaMemcpyFromSymbol(back, table, sizeof back, FIRST * sizeof(int));
  std::puts(back[1] == 4 ? "ok" : "wrong");
}
