// kind: race
// says: __threadfence()
// Each block takes its ticket without a fence after storing its partial sum, so the last block may
// add a stale one.
#include <cuda_runtime.h>
#include <cstdio>
#include <vector>

constexpr int BLOCKS = 8, THREADS = 64;

__global__ void sum_all(const int* in, int* partial, unsigned* tickets, int* total) {
  if (threadIdx.x != 0) return;
  int sum = 0;
  for (int i = 0; i < THREADS; i++) sum += in[blockIdx.x * THREADS + i];
  partial[blockIdx.x] = sum;  // <- fault
#ifdef FIXED
  __threadfence();
#endif
  if (atomicAdd(tickets, 1) != gridDim.x - 1) return;
  __threadfence();
  sum = 0;
  for (int b = 0; b < gridDim.x; b++) sum += partial[b];
  *total = sum;
}

int main() {
  std::vector<int> h(BLOCKS * THREADS, 2);
  int *in, *partial, *total, result = 0;
  unsigned* tickets;
  cudaMalloc(&in, h.size() * sizeof(int));
  cudaMalloc(&partial, BLOCKS * sizeof(int));
  cudaMalloc(&total, sizeof(int));
  cudaMalloc(&tickets, sizeof(unsigned));
  cudaMemcpy(in, h.data(), h.size() * sizeof(int), cudaMemcpyHostToDevice);
  cudaMemset(partial, 0, BLOCKS * sizeof(int));
  cudaMemset(tickets, 0, sizeof(unsigned));
  sum_all<<<BLOCKS, THREADS>>>(in, partial, tickets, total);
  cudaMemcpy(&result, total, sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(in);
  cudaFree(partial);
  cudaFree(total);
  cudaFree(tickets);
  bool good = result == 2 * BLOCKS * THREADS;
  std::puts(good ? "ok" : "wrong");
  return good ? 0 : 1;
}
