// How cudaDeviceSetLimit rounds and refuses values.
// allows: api-error
#include <cstdio>
#include <initializer_list>

void try_values(cudaLimit limit, std::initializer_list<size_t> values) {
  size_t now = 0;
  const cudaError_t error = cudaDeviceGetLimit(&now, limit);
  std::printf("limit %d: %s %zu\n", limit, cudaGetErrorName(error), now);
  for (const size_t value : values) {
    const cudaError_t result = cudaDeviceSetLimit(limit, value);
    cudaDeviceGetLimit(&now, limit);
    std::printf("  %zu: %s %zu\n", value, cudaGetErrorName(result), now);
  }
}

__global__ void print() { printf("printed\n"); }

int main() {
  constexpr size_t kTooMuch = size_t{1} << 50;
  try_values(cudaLimitStackSize, {0, 1, 16, 17, 1000, 8193, 524289, kTooMuch, 1024});
  try_values(cudaLimitPrintfFifoSize,
             {0, 1, 4096, 300000, 600000, 1 << 20, 1000001, 10000001, 1 << 28, kTooMuch});
  try_values(cudaLimitDevRuntimeSyncDepth, {2, 100});
  try_values(cudaLimitDevRuntimePendingLaunchCount, {0, 1, 33, 1000, 5000, 32768});
  try_values(cudaLimitMaxL2FetchGranularity, {0, 1, 32, 33, 64, 100, 128, 129});
  try_values(static_cast<cudaLimit>(7), {0});
  try_values(static_cast<cudaLimit>(99), {0});
  try_values(cudaLimitPrintfFifoSize, {1 << 20});
  print<<<1, 1>>>();
  cudaDeviceSynchronize();
  try_values(cudaLimitPrintfFifoSize, {1 << 20, 1 << 21});
}
