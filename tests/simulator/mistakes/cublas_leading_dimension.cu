// kind: api-error
// severity: warning
// says: ldb = 2 is too small: it must be at least k = 4
// says: row-major
// flags: -lcublas
// A row-major matrix gets its number of rows as the leading dimension.
#include <cublas_v2.h>
#include <cuda_runtime.h>

#include <cstdio>

int main() {
  constexpr int m = 2, n = 1, k = 4;
  float host[] = {1, 2, 3, 4, 5, 6, 7, 8, 1, 0, 0, 2, 0, 0}, *a = nullptr;
  const float one = 1, zero = 0;
  cudaMalloc(&a, sizeof host);
  cudaMemcpy(a, host, sizeof host, cudaMemcpyHostToDevice);
  float *b = a + m * k, *c = b + k * n;
  cublasHandle_t blas;
  cublasCreate(&blas);
  constexpr cublasOperation_t N = CUBLAS_OP_N;
#ifdef FIXED
  cublasSgemm(blas, N, N, n, m, k, &one, b, n, a, k, &zero, c, n);
#else
  cublasSgemm(blas, N, N, n, m, k, &one, b, n, a, m, &zero, c, n);  // <- fault
#endif
  cudaMemcpy(host, c, m * n * sizeof(float), cudaMemcpyDeviceToHost);
  cublasDestroy(blas);
  cudaFree(a);
  std::puts(host[0] == 9 && host[1] == 21 ? "ok" : "wrong");
}
