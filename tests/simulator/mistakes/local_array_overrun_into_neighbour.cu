// kind: out-of-bounds
// says: element 8 of a local array that has room for at most 8 elements
// flags:
// flags: -G
// One per-thread array holds 8 picks, the caller asks for 10, and the last two land in the array
// beside it.
#include <cuda_runtime.h>
#include <cstdio>

#ifdef FIXED
constexpr int MOST = 16;
#else
constexpr int MOST = 8;
#endif

__global__ void pick(const int* scores, int k, int* out) {
  int score[MOST], where[16];
  for (int j = 0; j < k; j++) {
    score[j] = scores[2 * j];  // <- fault
    where[j] = 2 * j;
  }
  for (int j = 0; j < k; j++) out[j] = score[k - 1 - j] + where[k - 1 - j];
}

int main() {
  const int k = 10;
  int h[32], *scores, *out;
  for (int i = 0; i < 32; i++) h[i] = 100 * i;
  cudaMalloc(&scores, sizeof h);
  cudaMalloc(&out, k * sizeof(int));
  cudaMemcpy(scores, h, sizeof h, cudaMemcpyHostToDevice);
  pick<<<1, 1>>>(scores, k, out);
  cudaMemcpy(h, out, k * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(scores);
  cudaFree(out);
  bool good = true;
  for (int j = 0; j < k; j++) good = good && h[j] == 202 * (k - 1 - j);
  std::puts(good ? "ok" : "wrong");
  return good ? 0 : 1;
}
