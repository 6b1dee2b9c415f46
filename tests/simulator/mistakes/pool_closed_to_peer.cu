// kind: wrong-device
// says: cudaMemPoolSetAccess
// flags: --gpus 2
// Peer access is enabled, but a pool has its own list of devices.
#include "../programs/checking.hpp"

__global__ void increment(int* value) {
  ++*value;  // <- fault
}

int main() {
  int *value, result = 0;
  cudaMallocAsync(&value, sizeof(int), nullptr);
  cudaMemsetAsync(value, 0, sizeof(int));
  cudaDeviceSynchronize();
  cudaSetDevice(1);
#ifdef FIXED
  cudaMemPool_t pool;
  cudaDeviceGetDefaultMemPool(&pool, 0);
  const cudaMemAccessDesc access{{cudaMemLocationTypeDevice, 1}, cudaMemAccessFlagsProtReadWrite};
  cudaMemPoolSetAccess(pool, &access, 1);
#else
  cudaDeviceEnablePeerAccess(0, 0);
#endif
  increment<<<1, 1>>>(value);
  cudaMemcpy(&result, value, sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(value);
  std::puts(result == 1 ? "ok" : "wrong");
}
