// kind: uninitialized
// flags: -rdc=true
// A parent reads its child's result, but a launch from a kernel is asynchronous too.
#include "../programs/checking.hpp"

__global__ void produce(int* value) { *value = 21; }

__device__ void twice(int* value, int* result) {
  *result = 2 * *value;  // <- fault
}

__global__ void consume(int* value, int* result) { twice(value, result); }

__global__ void parent(int* value, int* result) {
  produce<<<1, 1>>>(value);
#ifdef FIXED
  consume<<<1, 1, 0, cudaStreamTailLaunch>>>(value, result);
#else
  twice(value, result);
#endif
}

int main() {
  const Managed<int> result(1);
  int* value;
  cudaMalloc(&value, sizeof(int));
  parent<<<1, 1>>>(value, result);
  cudaFree(value);
  std::puts(result[0] == 42 ? "ok" : "wrong");
}
