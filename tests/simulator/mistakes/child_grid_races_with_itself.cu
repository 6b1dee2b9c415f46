// kind: race
// says: `count`
// flags: -rdc=true
// A grid that a kernel launched is checked like any other.
#include "../programs/checking.hpp"

__global__ void count(int* total) {
#ifdef FIXED
  atomicAdd(total, 1);
#else
  ++*total;  // <- fault
#endif
}

__global__ void parent(int* total) {
  *total = 0;
  count<<<2, 32>>>(total);
}

int main() {
  const Managed<int> total(1);
  parent<<<1, 1>>>(total);
  finish_kernels();
  std::puts(total[0] == 64 ? "ok" : "wrong");
}
