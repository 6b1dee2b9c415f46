// What orders work between streams, devices and the host, and what the time model lets overlap.
// flags: --gpus 2
// tier: quick
#include <vector>

#include "checking.hpp"

constexpr int kCount = 1 << 18;
constexpr std::size_t kBytes = kCount * sizeof(int);

__global__ void add_one(int* values, int first, int stride) {
  values[first + stride * threadIdx.x] += 1;
}

void check_orderings(int* device, int* pinned, cudaStream_t a, cudaStream_t b) {
  // Blocking streams wait for the default stream, and may interleave in one buffer.
  cudaMemset(device, 0, kBytes);
  add_one<<<1, 32, 0, a>>>(device, 0, 2);
  add_one<<<1, 32, 0, b>>>(device, 1, 2);
  add_one<<<1, 64>>>(device, 0, 1);
  cudaMemcpyAsync(pinned, device, kBytes, cudaMemcpyDeviceToHost, a);
  cudaLaunchHostFunc(a, [](void* values) { static_cast<int*>(values)[0] += 10; }, pinned);
  REQUIRE(cudaStreamQuery(a) == cudaErrorNotReady);
  while (cudaStreamQuery(a) == cudaErrorNotReady) {
  }
  REQUIRE(pinned[0] == 12 && pinned[63] == 2 && pinned[64] == 0);
}

// Whatever is put into the default stream orders the blocking streams, even if it is no work.
void check_calls_without_work(int* device, cudaStream_t a, cudaStream_t b) {
  cudaEvent_t long_past;
  cudaEventCreate(&long_past);
  cudaEventRecord(long_past);
  cudaEventSynchronize(long_past);
  add_one<<<1, 32, 0, a>>>(device, 64, 1);
  cudaStreamWaitEvent(nullptr, long_past);
  add_one<<<1, 32, 0, b>>>(device, 64, 1);
  const Managed<int> managed(1);
  add_one<<<1, 32, 0, b>>>(device, 64, 1);
  cudaStreamAttachMemAsync(nullptr, managed);
  add_one<<<1, 32, 0, a>>>(device, 64, 1);
  finish_kernels();
}

// A copy within the host is over when the call returns, as is the work before it.
void check_copy_within_host(int* device, int* pinned, cudaStream_t a) {
  cudaMemcpyAsync(pinned, device, sizeof(int), cudaMemcpyDeviceToHost, a);
  cudaMemcpyAsync(pinned + 1, pinned, sizeof(int), cudaMemcpyHostToHost, a);
  REQUIRE(pinned[0] == 2 && pinned[1] == 2);
  const int pageable = 7;
  cudaMemcpyAsync(pinned, &pageable, sizeof(int), cudaMemcpyDefault, a);
  REQUIRE(pinned[0] == 7);
}

// The modelled time of an upload and a download in different streams.
float time_both_ways(int* device, int* host, cudaStream_t a, cudaStream_t b) {
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  cudaEventRecord(start);
  cudaMemcpyAsync(device, host, kBytes / 2, cudaMemcpyHostToDevice, a);
  cudaMemcpyAsync(host + kCount / 2, device + kCount / 2, kBytes / 2, cudaMemcpyDeviceToHost, b);
  cudaEventRecord(stop);
  cudaEventSynchronize(stop);
  float milliseconds = 0;
  cudaEventElapsedTime(&milliseconds, start, stop);
  return milliseconds;
}

void check_second_device(int* on_first) {
  int count = 0, *on_second, result = 0;
  cudaGetDeviceCount(&count);
  REQUIRE(count == 2);
  cudaSetDevice(1);
  cudaMalloc(&on_second, kBytes);
  cudaMemcpyPeer(on_second, 1, on_first, 0, kBytes);
  add_one<<<1, 32>>>(on_second, 0, 1);
  cudaMemcpy(&result, on_second + 5, sizeof result, cudaMemcpyDeviceToHost);
  REQUIRE(result == 3);
  cudaFree(on_second);
  cudaSetDevice(0);
}

int main() {
  int *device, *pinned;
  cudaMalloc(&device, kBytes);
  cudaMallocHost(&pinned, kBytes);
  cudaStream_t a, b;
  cudaStreamCreate(&a);
  cudaStreamCreate(&b);
  check_orderings(device, pinned, a, b);
  check_calls_without_work(device, a, b);
  check_copy_within_host(device, pinned, a);
  check_second_device(device);

  constexpr float kOnePinnedCopy = kBytes / 2 / 50e6F, kOnePageableCopy = kBytes / 2 / 12e6F;
  std::vector<int> pageable(kCount);
  const float overlapped = time_both_ways(device, pinned, a, b);
  REQUIRE(overlapped > kOnePinnedCopy && overlapped < 2 * kOnePinnedCopy);
  REQUIRE(time_both_ways(device, pageable.data(), a, b) > 2 * kOnePageableCopy);

  cudaFree(device);
  cudaFreeHost(pinned);
  finish_kernels();
  std::puts("ok");
}
