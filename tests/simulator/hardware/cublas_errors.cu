// Which status cuBLAS returns for which arguments.
// flags: -lcublas
// allows: api-error
#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <unistd.h>

#include <cstdio>

constexpr cublasOperation_t N = CUBLAS_OP_N, T = CUBLAS_OP_T;
const auto kNoOperation = static_cast<cublasOperation_t>(7);
const float one = 1, zero = 0;
cublasHandle_t blas;
float *a, *b, *c;
std::FILE* shown;

void show(const char* call, cublasStatus_t status) {
  const cudaError_t error = cudaGetLastError();
  std::fprintf(shown, "%s\n    %s %s\n", call, cublasGetStatusName(status),
               error ? cudaGetErrorName(error) : "");
}
#define SHOW(...) show(#__VA_ARGS__, __VA_ARGS__)

void settings() {
  cudaStream_t stream = cudaStreamPerThread;
  cublasPointerMode_t pointer_mode;
  cublasMath_t math;
  cublasAtomicsMode_t atomics;
  int value = 0;
  SHOW(cublasGetStream(blas, &stream));
  SHOW(cublasGetPointerMode(blas, &pointer_mode));
  SHOW(cublasGetMathMode(blas, &math));
  SHOW(cublasGetAtomicsMode(blas, &atomics));
  std::fprintf(shown, "defaults %d %d %d %d\n", stream != nullptr, pointer_mode, math, atomics);
  SHOW(cublasCreate(nullptr));
  SHOW(cublasDestroy(nullptr));
  SHOW(cublasSetStream(nullptr, nullptr));
  SHOW(cublasSetPointerMode(nullptr, CUBLAS_POINTER_MODE_HOST));
  SHOW(cublasSetPointerMode(blas, cublasPointerMode_t(2)));
  SHOW(cublasSetAtomicsMode(blas, cublasAtomicsMode_t(2)));
  SHOW(cublasSetAtomicsMode(blas, CUBLAS_ATOMICS_NOT_ALLOWED));
  for (const int mode : {1, 2, 3, 4, 5, 8, 9, 16, 19, 32, 0}) {
    std::fprintf(shown, "math mode %d: %d\n", mode, cublasSetMathMode(blas, cublasMath_t(mode)));
  }
  SHOW(cublasGetVersion(nullptr, &value));
  SHOW(cublasGetProperty(libraryPropertyType(9), &value));
  SHOW(cublasSetWorkspace(blas, c + 1, 1024));
  for (const int status : {0, 1, 2, 3, 7, 8, 11, 13, 14, 15, 16}) {
    std::fprintf(shown, "%d %s: %s\n", status, cublasGetStatusName(cublasStatus_t(status)),
                 cublasGetStatusString(cublasStatus_t(status)));
  }
}

void transfers() {
  float host[16] = {};
  SHOW(cublasSetVector(0, 4, host, 1, c, 1));
  SHOW(cublasSetVector(-1, 4, host, 1, c, 1));
  SHOW(cublasSetVector(2, 0, host, 1, c, 1));
  SHOW(cublasSetVector(2, 4, host, 0, c, 1));
  SHOW(cublasGetVector(2, 4, c, 1, host, -1));
  SHOW(cublasSetMatrix(0, 2, 4, host, 1, c, 1));
  SHOW(cublasSetMatrix(-1, 2, 4, host, 1, c, 1));
  SHOW(cublasSetMatrix(3, 2, 4, host, 0, c, 3));
  SHOW(cublasSetMatrix(3, 2, 4, host, 2, c, 3));
  SHOW(cublasGetMatrix(3, 2, 4, c, 3, host, 2));
  SHOW(cublasSetMatrix(3, 1, 4, host, 2, c, 3));
}

void vectors_and_sums() {
  SHOW(cublasSaxpy(nullptr, 4, &one, a, 1, c, 1));
  SHOW(cublasSaxpy(blas, -1, &one, a, 1, c, 1));
  SHOW(cublasSaxpy(blas, 0, &one, nullptr, 1, nullptr, 1));
  SHOW(cublasSaxpy(blas, 1, &one, a, 1, c, 0));
  SHOW(cublasSdot(blas, 4, a, 1, b, 1, nullptr));
  SHOW(cublasSscal(blas, 4, &one, c, 0));
  SHOW(cublasSgemv(blas, kNoOperation, 3, 2, &one, a, 3, b, 1, &zero, c, 1));
  SHOW(cublasSgemv(blas, N, -1, 2, &one, a, 3, b, 1, &zero, c, 1));
  SHOW(cublasSgemv(blas, N, 3, 2, &one, a, 2, b, 1, &zero, c, 1));
  SHOW(cublasSgemv(blas, T, 3, 2, &one, a, 2, b, 1, &zero, c, 1));
  SHOW(cublasSgemv(blas, N, 3, 2, &one, a, 3, b, 0, &zero, c, 1));
  SHOW(cublasSgemv(blas, N, 3, 2, &one, a, 3, b, 1, &zero, c, 0));
  SHOW(cublasSgemv(blas, N, 0, 2, &one, a, 0, b, 1, &zero, c, 1));
  SHOW(cublasSger(blas, 3, 2, &one, a, 0, b, 1, c, 3));
  SHOW(cublasSger(blas, 3, 2, &one, a, 1, b, 1, c, 2));
  SHOW(cublasSgeam(blas, N, N, -1, 2, &one, a, 3, &one, b, 3, c, 3));
  SHOW(cublasSgeam(blas, N, N, 3, 2, &one, a, 2, &one, b, 3, c, 3));
  SHOW(cublasSgeam(blas, T, N, 3, 2, &one, a, 2, &one, b, 3, c, 3));
  SHOW(cublasSgeam(blas, N, N, 3, 2, &one, a, 3, &zero, b, 2, c, 3));
  SHOW(cublasSgeam(blas, N, N, 3, 2, &one, a, 3, &one, b, 3, c, 2));
  SHOW(cublasSgeam(blas, T, N, 3, 3, &one, c, 3, &one, b, 3, c, 3));
  SHOW(cublasSgeam(blas, N, T, 3, 3, &one, a, 3, &zero, c, 3, c, 3));
  SHOW(cublasSgeam(blas, N, N, 3, 3, &one, a, 3, &one, c, 4, c, 3));
  SHOW(cublasSgeam(blas, N, N, 3, 3, &one, a, 3, &zero, c, 4, c, 3));
  SHOW(cublasSgeam(blas, N, N, 0, 3, &one, a, 0, &one, b, 0, c, 0));
}

void products() {
  SHOW(cublasSgemm(nullptr, N, N, 3, 2, 4, &one, a, 3, b, 4, &zero, c, 3));
  SHOW(cublasSgemm(blas, kNoOperation, N, 3, 2, 4, &one, a, 4, b, 4, &zero, c, 3));
  SHOW(cublasSgemm(blas, N, CUBLAS_OP_CONJG, 3, 2, 4, &one, a, 4, b, 4, &zero, c, 3));
  SHOW(cublasSgemm(blas, N, N, 3, 2, -1, &one, a, 3, b, 4, &zero, c, 3));
  SHOW(cublasSgemm(blas, N, N, 3, 2, 4, &one, a, 2, b, 4, &zero, c, 3));
  SHOW(cublasSgemm(blas, T, N, 3, 2, 4, &one, a, 3, b, 4, &zero, c, 3));
  SHOW(cublasSgemm(blas, N, N, 3, 2, 4, &one, a, 3, b, 3, &zero, c, 3));
  SHOW(cublasSgemm(blas, N, T, 3, 2, 4, &one, a, 3, b, 2, &zero, c, 3));
  SHOW(cublasSgemm(blas, N, N, 3, 2, 4, &one, a, 3, b, 4, &zero, c, 2));
  SHOW(cublasSgemm(blas, N, N, 0, 2, 4, &one, a, 0, b, 4, &zero, c, 0));
  SHOW(cublasSgemm(blas, N, N, 0, 2, 4, &one, nullptr, 1, nullptr, 4, &zero, nullptr, 1));
  SHOW(cublasSgemm(blas, N, N, 3, 0, 4, &one, a, 2, b, 4, &zero, c, 3));
  SHOW(cublasSgemm(blas, N, N, 3, 2, 0, &one, a, 3, b, 0, &zero, c, 3));
  SHOW(cublasSgemm(blas, N, N, 3, 2, 0, &one, nullptr, 3, nullptr, 1, &zero, c, 3));
  SHOW(cublasSgemm(blas, N, N, 3, 2, 4, nullptr, a, 3, b, 4, &zero, c, 3));
  SHOW(cublasSgemm(blas, N, N, 3, 2, 4, &one, a, 3, b, 4, &zero, nullptr, 3));
  SHOW(cublasSgemmStridedBatched(blas, N, N, 3, 2, 4, &one, a, 3, 0, b, 4, 0, &zero, c, 3, 6, -1));
  SHOW(cublasSgemmStridedBatched(blas, N, N, 3, 2, 4, &one, a, 3, 0, b, 4, 0, &zero, c, 3, 6, 0));
  SHOW(cublasSgemmStridedBatched(blas, N, N, 3, 2, 4, &one, a, 2, 0, b, 4, 0, &zero, c, 3, 6, 2));
  SHOW(cublasSgemmBatched(blas, N, N, 3, 2, 4, &one, nullptr, 3, nullptr, 4, &zero, nullptr, 3, 0));
}

void types() {
  const cudaDataType kTypes[] = {CUDA_R_16F, CUDA_R_16BF, CUDA_R_32F,
                                 CUDA_R_64F, CUDA_R_8I,   CUDA_R_32I};
  const double nothing = 0;
  for (const int compute : {64, 65, 68, 69, 74, 75, 77, 70, 71, 72, 73, 0, 1, 2, 10, 99}) {
    std::fprintf(shown, "compute type %2d:", compute);
    for (const cudaDataType in : kTypes) {
      for (const cudaDataType out : kTypes) {
        std::fprintf(shown, " %d",
                     cublasGemmEx(blas, T, N, 8, 8, 8, &nothing, a, in, 8, b, in, 8, &nothing, c,
                                  out, 8, cublasComputeType_t(compute), CUBLAS_GEMM_DEFAULT));
      }
    }
    std::fprintf(shown, "\n");
  }
  SHOW(cublasGemmEx(blas, N, N, 8, 8, 8, &one, a, CUDA_R_16F, 8, b, CUDA_R_32F, 8, &zero, c,
                    CUDA_R_32F, 8, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
}

int main() {
  // For some errors, cuBLAS prints a line of its own. The simulator gives a finding for that.
  shown = fdopen(dup(STDOUT_FILENO), "w");
  if (!std::freopen("/dev/null", "w", stdout)) return 1;
  for (float** buffer : {&a, &b, &c}) {
    cudaMalloc(buffer, 4096);
    cudaMemset(*buffer, 0, 4096);
  }
  cublasCreate(&blas);
  settings();
  transfers();
  vectors_and_sums();
  products();
  types();
  SHOW(cublasDestroy(blas));
  std::fprintf(shown, "%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
