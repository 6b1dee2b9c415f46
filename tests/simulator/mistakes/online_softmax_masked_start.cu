// kind: not-finite
// A running softmax meets masked scores first, so it subtracts -infinity from -infinity.
// severity: warning
// says: computes -infinity - (-infinity), which gives NaN
#include <cuda_runtime.h>
#include <cmath>
#include <cstdio>

constexpr int N = 32;

__global__ void denominators(const float* scores, float* out) {
  int row = threadIdx.x;
  float top = -INFINITY, sum = 0;
  for (int c = 0; c < N; c++) {
    float s = c < row ? -INFINITY : scores[c];
    float next = fmaxf(top, s);
#ifdef FIXED
    if (next == -INFINITY) continue;
#endif
    sum = sum * expf(top - next) + expf(s - next);  // <- fault
    top = next;
  }
  out[row] = sum;
}

int main() {
  float h[N], *scores, *out;
  for (float& x : h) x = 1.5f;
  cudaMalloc(&scores, sizeof h);
  cudaMalloc(&out, sizeof h);
  cudaMemcpy(scores, h, sizeof h, cudaMemcpyHostToDevice);
  denominators<<<1, N>>>(scores, out);
  cudaMemcpy(h, out, sizeof h, cudaMemcpyDeviceToHost);
  cudaFree(scores);
  cudaFree(out);
  bool good = true;
  for (int r = 0; r < N; r++) good = good && std::fabs(h[r] - (N - r)) < 1e-3f;
  std::puts(good ? "ok" : "wrong");
  return good ? 0 : 1;
}
