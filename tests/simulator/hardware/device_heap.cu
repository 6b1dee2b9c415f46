// The device's heap: its room, its limit, and what the host may do with it.
// allows: api-error bad-copy bad-free
#include <cstdio>

#define SHOW(call) std::printf("%s: %s\n", #call, cudaGetErrorName(call))

__device__ void* blocks[2048];
__device__ std::size_t answer;

__global__ void find_largest(std::size_t too_large) {
  for (answer = 0; answer + 1 < too_large;) {
    const std::size_t bytes = (answer + too_large) / 2;
    blocks[0] = malloc(bytes);
    (blocks[0] ? answer : too_large) = bytes;
    free(blocks[0]);
  }
}

__global__ void count_blocks(std::size_t bytes) {
  for (answer = 0; answer < 2048 && (blocks[answer] = malloc(bytes));) ++answer;
  for (std::size_t i = 0; i < answer; ++i) free(blocks[i]);
}

__global__ void allocate(std::size_t bytes) {
  if (bytes != 0) answer = reinterpret_cast<std::size_t>(malloc(bytes));
}

__global__ void leave_heap_alone() { answer = 0; }

std::size_t answered() {
  std::size_t value = 0;
  cudaMemcpyFromSymbol(&value, answer, sizeof value);
  return value;
}

std::size_t set_limit(std::size_t bytes) {
  cudaDeviceSetLimit(cudaLimitMallocHeapSize, bytes);
  cudaDeviceGetLimit(&bytes, cudaLimitMallocHeapSize);
  return bytes;
}

int main() {
  for (const std::size_t bytes : {0UL, (4UL << 20) + 1, 100'000'000UL, 1UL << 40})
    std::printf("a limit of %zu becomes %zu\n", bytes, set_limit(bytes));
  for (const std::size_t asked : {5'000'000, 8 << 20, 16 << 20, 64 << 20}) {
    const std::size_t limit = set_limit(asked);
    find_largest<<<1, 1>>>(limit);
    std::printf("a heap of %zu has room for %zu bytes\n", limit, answered());
    for (const std::size_t bytes : {4 << 20, 2 << 20, 1 << 20, 256 << 10, 64 << 10, 40'000}) {
      count_blocks<<<1, 1>>>(bytes);
      std::printf("  or %zu times %zu\n", answered(), bytes);
    }
    cudaDeviceReset();
  }

  leave_heap_alone<<<1, 1>>>();
  SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20));
  allocate<<<1, 1>>>(0);
  SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20));
  allocate<<<1, 1>>>(64);
  void* block = reinterpret_cast<void*>(answered());
  char bytes[64];
  cudaPointerAttributes attributes{};
  SHOW(cudaMemset(block, 0, sizeof bytes));
  SHOW(cudaMemcpy(bytes, block, sizeof bytes, cudaMemcpyDeviceToHost));
  SHOW(cudaPointerGetAttributes(&attributes, block));
  std::printf("its type of memory: %d\n", attributes.type);
  SHOW(cudaFree(block));
}
