// kind: stream-race
// flags: --default-stream per-thread
// Unlike the legacy default stream, a thread's own does not wait for other streams.
#include <cuda_runtime.h>

#include <cstdio>

__global__ void add_one(int* values) { values[threadIdx.x] += 1; }

int main() {
  cudaPitchedPtr values;
  const cudaExtent extent{16, 2, 2};
  cudaMalloc3D(&values, extent);
  cudaStream_t other;
  cudaStreamCreate(&other);
  cudaMemset3DAsync(values, 1, extent, other);
#ifdef FIXED
  cudaStreamSynchronize(other);
#endif
  add_one<<<1, 4>>>(static_cast<int*>(values.ptr));  // <- fault
  cudaStreamSynchronize(other);
  int first = 0;
  cudaMemcpy(&first, values.ptr, sizeof first, cudaMemcpyDeviceToHost);
  cudaStreamDestroy(other);
  cudaFree(values.ptr);
  std::puts(first == 0x01010102 ? "ok" : "wrong");
}
