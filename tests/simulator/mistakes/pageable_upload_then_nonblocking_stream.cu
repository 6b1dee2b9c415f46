// kind: stream-race
// severity: warning
// says: may not have arrived in `d`
// cudaMemcpy from pageable memory may return before the data has arrived, and a non-blocking stream
// does not wait for it.
#include <cstdio>
#include <vector>

__global__ void count_stale(const int* last, int wanted, int* stale) { *stale += *last != wanted; }

int main() {
  const int n = 1 << 18;
  std::vector<int> h(n);
  int *d, *stale, count = 0;
  cudaMalloc(&d, n * sizeof(int));
  cudaMalloc(&stale, sizeof(int));
  cudaMemset(stale, 0, sizeof(int));
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cudaDeviceSynchronize();
  for (int round = 1; round <= 20; round++) {
    h[n - 1] = round;
    cudaMemcpy(d, h.data(), n * sizeof(int), cudaMemcpyHostToDevice);  // <- fault
#ifdef FIXED
    cudaStreamSynchronize(nullptr);
#endif
    count_stale<<<1, 1, 0, stream>>>(d + n - 1, round, stale);
    cudaDeviceSynchronize();
  }
  cudaMemcpy(&count, stale, sizeof count, cudaMemcpyDeviceToHost);
  cudaStreamDestroy(stream);
  cudaFree(d);
  cudaFree(stale);
  std::puts(count ? "wrong" : "ok");
  return count != 0;
}
