// What cuBLAS computes. The inputs are small whole numbers, so no order of summation rounds.
// flags: -lcublas
#include <cublas_v2.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include <cmath>
#include <cstdio>
#include <vector>

#include "upload.hpp"

constexpr int kCount = 256;
constexpr cublasOperation_t N = CUBLAS_OP_N, T = CUBLAS_OP_T;
cublasHandle_t blas;

template <class Value>
Value* numbers(int seed) {
  std::vector<Value> values;
  values.reserve(kCount);
  for (int i = 0; i < kCount; ++i)
    values.push_back(Value(float((i * i + seed * i + seed) % 7 - 3)));
  return upload(values);
}

template <class Value>
void show(const char* what, cublasStatus_t status, const Value* device, int count = 12) {
  std::vector<Value> values(count);
  cudaMemcpy(values.data(), device, count * sizeof(Value), cudaMemcpyDefault);
  std::printf("%-26s %d:", what, status);
  for (const Value value : values) std::printf(" %g", float(value) + 0.0);
  std::printf("\n");
}

// `c` is a new buffer for each call.
#define SHOW(Value, count, what, call) \
  {                                    \
    auto* c = numbers<Value>(3);       \
    show(what, call, c, count);        \
  }
#define SHOW_RESULT(Value, what, call) \
  {                                    \
    Value r = 77;                      \
    show(what, call, &r, 1);           \
  }

void level_1() {
  const float two = 2, three = 3, zero = 0, *x = numbers<float>(1), *y = numbers<float>(2);
  const double half = 0.5, *u = numbers<double>(1), *v = numbers<double>(2);
  SHOW(float, 12, "Saxpy", cublasSaxpy(blas, 5, &two, x, 1, c, 2));
  SHOW(float, 12, "Saxpy backwards", cublasSaxpy(blas, 5, &two, x, -2, c, 1));
  SHOW(float, 12, "Saxpy from one element", cublasSaxpy(blas, 5, &two, x, 0, c, 1));
  SHOW(float, 12, "Saxpy in place", cublasSaxpy(blas, 5, &two, c, 1, c, 1));
  SHOW(double, 12, "Daxpy", cublasDaxpy(blas, 9, &half, u, 3, c, -1));
  SHOW(float, 12, "Sscal", cublasSscal(blas, 4, &three, c, 3));
  SHOW(float, 12, "Sscal backwards", cublasSscal(blas, 4, &three, c + 6, -1));
  SHOW(double, 12, "Dscal", cublasDscal(blas, 4, &half, c, 1));
  SHOW(float, 12, "Scopy", cublasScopy(blas, 5, x, 2, c, -2));
  SHOW(float, 12, "Scopy from one element", cublasScopy(blas, 5, x, 0, c, 1));
  SHOW(double, 12, "Dcopy", cublasDcopy(blas, 5, u, 1, c, 1));
  SHOW(float, 12, "Sswap", cublasSswap(blas, 5, c, 2, c + 1, 2));
  SHOW(double, 12, "Dswap", cublasDswap(blas, 5, c, 1, c + 6, -1));
  SHOW(float, 12, "Srot", cublasSrot(blas, 5, c, 1, c + 6, 1, &two, &three));
  SHOW(double, 12, "Drot", cublasDrot(blas, 5, c, 1, c + 6, 1, &half, &half));
  SHOW_RESULT(float, "Sdot", cublasSdot(blas, 100, x, 1, y, 2, &r));
  SHOW_RESULT(float, "Sdot backwards", cublasSdot(blas, 10, x, -1, y, 2, &r));
  SHOW_RESULT(float, "Sdot of nothing", cublasSdot(blas, 0, x, 1, y, 1, &r));
  SHOW_RESULT(float, "Sdot, n < 0", cublasSdot(blas, -1, x, 1, y, 1, &r));
  SHOW_RESULT(double, "Ddot", cublasDdot(blas, 100, u, 1, v, 1, &r));
  SHOW_RESULT(float, "Sasum", cublasSasum(blas, 100, x, 2, &r));
  SHOW_RESULT(float, "Sasum, incx < 0", cublasSasum(blas, 100, x, -1, &r));
  SHOW_RESULT(float, "Sasum, incx 0", cublasSasum(blas, 100, x, 0, &r));
  SHOW_RESULT(double, "Dasum", cublasDasum(blas, 100, u, 1, &r));
  SHOW_RESULT(float, "Snrm2", cublasSnrm2(blas, 100, x, 1, &r));
  SHOW_RESULT(float, "Snrm2, incx < 0", cublasSnrm2(blas, 10, x + 20, -1, &r));
  SHOW_RESULT(float, "Snrm2, incx 0", cublasSnrm2(blas, 100, x, 0, &r));
  SHOW_RESULT(float, "Snrm2 of large", cublasSnrm2(blas, 2, upload<float>({3e30f, 4e30f}), 1, &r));
  SHOW_RESULT(double, "Dnrm2", cublasDnrm2(blas, 100, u, 2, &r));
  SHOW_RESULT(int, "Isamax", cublasIsamax(blas, 100, x, 1, &r));
  SHOW_RESULT(int, "Isamin", cublasIsamin(blas, 100, x, 2, &r));
  SHOW_RESULT(int, "Idamax", cublasIdamax(blas, 80, v, 3, &r));
  SHOW_RESULT(int, "Idamin", cublasIdamin(blas, 100, v, 1, &r));
  SHOW_RESULT(int, "Isamax of nothing", cublasIsamax(blas, 0, x, 1, &r));
  SHOW_RESULT(int, "Isamax, incx < 0", cublasIsamax(blas, 9, x, -1, &r));

  const float* nans = upload(std::vector<float>(4, NAN));
  SHOW(float, 4, "Saxpy, 0 times NaN", cublasSaxpy(blas, 4, &zero, nans, 1, c, 1));
  float* scaled = upload(std::vector<float>(4, NAN));
  show("Sscal, 0 times NaN", cublasSscal(blas, 4, &zero, scaled, 1), scaled, 4);

  SHOW(float, 4, "Sdot there, in host mode", cublasSdot(blas, 100, x, 1, y, 2, c + 1));
  cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE);
  SHOW(float, 4, "Sdot to the device", cublasSdot(blas, 100, x, 1, y, 2, c + 1));
  SHOW(float, 4, "Sasum of nothing, there", cublasSasum(blas, 0, x, 1, c + 1));
  SHOW(int, 4, "Isamax to the device", cublasIsamax(blas, 100, x, 1, c));
  SHOW(float, 12, "Saxpy, alpha there", cublasSaxpy(blas, 5, y + 1, x, 1, c, 1));
  SHOW(float, 12, "Sgemm, factors there",
       cublasSgemm(blas, N, N, 3, 2, 4, y + 1, x, 3, y, 4, y, c, 3));
  cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_HOST);
}

void matrices() {
  const float two = 2, minus = -1, zero = 0, *a = numbers<float>(1), *b = numbers<float>(2);
  const double half = 0.5, one = 1, *u = numbers<double>(1), *v = numbers<double>(2);
  SHOW(float, 12, "Sgemv N", cublasSgemv(blas, N, 3, 5, &two, a, 4, b, 2, &minus, c, 3));
  SHOW(float, 12, "Sgemv T", cublasSgemv(blas, T, 3, 5, &two, a, 4, b, -1, &zero, c, -2));
  SHOW(float, 12, "Sgemv, no columns", cublasSgemv(blas, N, 3, 0, &two, a, 4, b, 1, &two, c, 1));
  SHOW(float, 12, "Sgemv, incx 0", cublasSgemv(blas, N, 3, 5, &two, a, 4, b, 0, &two, c, 1));
  SHOW(double, 12, "Dgemv", cublasDgemv(blas, N, 6, 5, &half, u, 6, v, 1, &one, c, 1));
  SHOW(float, 12, "SgemvStridedBatched",
       cublasSgemvStridedBatched(blas, N, 3, 5, &two, a, 3, 15, b, 1, 5, &zero, c, 1, 4, 3));
  SHOW(float, 12, "Sger", cublasSger(blas, 3, 3, &two, a, 2, b, -1, c, 4));
  SHOW(double, 12, "Dger", cublasDger(blas, 3, 4, &half, u, 1, v, 1, c, 3));
  SHOW(float, 12, "Sgeam NT", cublasSgeam(blas, N, T, 3, 2, &two, a, 5, &minus, b, 2, c, 4));
  SHOW(float, 12, "Sgeam without B",
       cublasSgeam(blas, T, N, 3, 4, &two, a, 4, &zero, nullptr, 3, c, 3));
  SHOW(float, 12, "Sgeam in place", cublasSgeam(blas, N, T, 3, 4, &two, c, 3, &two, b, 4, c, 3));
  SHOW(double, 12, "Dgeam", cublasDgeam(blas, T, T, 3, 4, &half, u, 4, &one, v, 5, c, 3));
  for (const cublasOperation_t op_a : {N, T, CUBLAS_OP_C}) {
    for (const cublasOperation_t op_b : {N, T}) {
      SHOW(float, 12, "Sgemm",
           cublasSgemm(blas, op_a, op_b, 3, 2, 5, &two, a, 6, b, 7, &minus, c, 4));
    }
  }
  SHOW(float, 12, "Sgemm, k 0", cublasSgemm(blas, N, N, 3, 2, 0, &two, a, 3, b, 1, &two, c, 4));
  SHOW(double, 12, "Dgemm", cublasDgemm(blas, T, N, 3, 4, 20, &half, u, 20, v, 21, &one, c, 3));
  float* nans = upload(std::vector<float>(16, NAN));
  SHOW(float, 4, "Sgemm, alpha 0",
       cublasSgemm(blas, N, N, 2, 2, 2, &zero, nans, 2, b, 2, &two, c, 2));
  SHOW(float, 4, "Sgeam, beta 0", cublasSgeam(blas, N, N, 2, 2, &two, a, 2, &zero, nans, 2, c, 2));
  show("Sgemm, beta 0", cublasSgemm(blas, N, N, 2, 2, 2, &two, a, 2, b, 2, &zero, nans, 2), nans,
       4);
  SHOW(float, 18, "SgemmStridedBatched",
       cublasSgemmStridedBatched(blas, N, T, 2, 2, 3, &two, a, 2, 6, b, 2, 0, &minus, c, 2, 5, 3));
  SHOW(double, 12, "DgemmStridedBatched",
       cublasDgemmStridedBatched(blas, N, N, 2, 2, 3, &half, u, 2, 6, v, 3, 6, &one, c, 4, 2, 2));
  SHOW(float, 12, "SgemmBatched",
       cublasSgemmBatched(blas, N, N, 2, 2, 3, &two, upload<const float*>({a + 8, a}), 2,
                          upload<const float*>({b, b + 4}), 3, &zero, upload<float*>({c + 8, c}), 2,
                          2));
  SHOW(double, 12, "DgemmBatched",
       cublasDgemmBatched(blas, N, N, 2, 2, 3, &half, upload<const double*>({u + 8, u}), 2,
                          upload<const double*>({v, v}), 3, &one, upload<double*>({c, c + 4}), 2,
                          2));
}

void mixed_types() {
  const float two = 2, minus = -1, *a = numbers<float>(1), *b = numbers<float>(2);
  const __half two_16 = 2.0f, minus_16 = -1.0f, *p = numbers<__half>(1), *q = numbers<__half>(2);
  const __nv_bfloat16 *r = numbers<__nv_bfloat16>(1), *s = numbers<__nv_bfloat16>(2);
  const signed char *i = numbers<signed char>(1), *j = numbers<signed char>(2);
  const int one = 1, none = 0;
  const auto product = [](const void* alpha, const void* x, const void* y, cudaDataType in,
                          const void* beta, void* c, cudaDataType out,
                          cublasComputeType_t compute) {
    return cublasGemmEx(blas, T, N, 4, 3, 8, alpha, x, in, 8, y, in, 8, beta, c, out, 4, compute,
                        CUBLAS_GEMM_DEFAULT);
  };
  SHOW(__half, 12, "Hgemm", cublasHgemm(blas, T, N, 4, 3, 8, &two_16, p, 8, q, 8, &minus_16, c, 4));
  SHOW(__half, 12, "HgemmStridedBatched",
       cublasHgemmStridedBatched(blas, N, N, 2, 2, 3, &two_16, p, 2, 6, q, 3, 6, &minus_16, c, 2, 4,
                                 3));
  SHOW(float, 12, "SgemmEx",
       cublasSgemmEx(blas, T, N, 4, 3, 8, &two, p, CUDA_R_16F, 8, q, CUDA_R_16F, 8, &minus, c,
                     CUDA_R_32F, 4));
  SHOW(__half, 12, "GemmEx 16F",
       product(&two_16, p, q, CUDA_R_16F, &minus_16, c, CUDA_R_16F, CUBLAS_COMPUTE_16F));
  SHOW(__half, 12, "GemmEx 16F in 32F",
       product(&two, p, q, CUDA_R_16F, &minus, c, CUDA_R_16F, CUBLAS_COMPUTE_32F));
  SHOW(float, 12, "GemmEx 16BF to 32F",
       product(&two, r, s, CUDA_R_16BF, &minus, c, CUDA_R_32F, CUBLAS_COMPUTE_32F));
  SHOW(__nv_bfloat16, 12, "GemmEx 16BF",
       product(&two, r, s, CUDA_R_16BF, &minus, c, CUDA_R_16BF, CUBLAS_COMPUTE_32F));
  SHOW(float, 12, "GemmEx TF32",
       product(&two, a, b, CUDA_R_32F, &minus, c, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32));
  SHOW(float, 12, "GemmEx 8I to 32F",
       product(&two, i, j, CUDA_R_8I, &minus, c, CUDA_R_32F, CUBLAS_COMPUTE_32F));
  SHOW(int, 12, "GemmEx 8I to 32I",
       product(&one, i, j, CUDA_R_8I, &none, c, CUDA_R_32I, CUBLAS_COMPUTE_32I));
  SHOW(float, 12, "GemmStridedBatchedEx",
       cublasGemmStridedBatchedEx(blas, N, N, 2, 2, 3, &two, p, CUDA_R_16F, 2, 6, q, CUDA_R_16F, 3,
                                  6, &minus, c, CUDA_R_32F, 2, 4, 3, CUBLAS_COMPUTE_32F,
                                  CUBLAS_GEMM_DEFAULT));
  SHOW(float, 12, "GemmBatchedEx",
       cublasGemmBatchedEx(blas, N, N, 2, 2, 3, &two, upload<const void*>({p + 8, p}), CUDA_R_16F,
                           2, upload<const void*>({q, q + 16}), CUDA_R_16F, 3, &minus,
                           upload<void*>({c + 8, c}), CUDA_R_32F, 2, 2, CUBLAS_COMPUTE_32F,
                           CUBLAS_GEMM_DEFAULT));
}

void transfers() {
  float host[12] = {10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21};
  const float* a = numbers<float>(1);
  SHOW(float, 12, "SetVector", cublasSetVector(4, sizeof(float), host, 3, c, 2));
  SHOW(float, 12, "SetMatrix", cublasSetMatrix(2, 3, sizeof(float), host, 3, c, 4));
  SHOW(float, 12, "SetVectorAsync", cublasSetVectorAsync(4, sizeof(float), host, 1, c, 1, nullptr));
  show("GetVector", cublasGetVector(4, sizeof(float), a, 1, host, 3), host);
  show("GetMatrix", cublasGetMatrix(2, 2, sizeof(float), a, 5, host, 3), host);
}

// A graph keeps the values that alpha and beta had when the call was captured.
void captured() {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cublasSetStream(blas, stream);
  float alpha = 2, *x = numbers<float>(1), *y = numbers<float>(2);
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  const cublasStatus_t status = cublasSaxpy(blas, 6, &alpha, x, 1, y, 1);
  cudaStreamEndCapture(stream, &graph);
  alpha = 100;
  show("captured", status, y, 6);
  cudaGraphInstantiate(&executable, graph);
  cudaGraphLaunch(executable, stream);
  cudaGraphLaunch(executable, stream);
  show("replayed twice", status, y, 6);
}

int main() {
  cublasCreate(&blas);
  level_1();
  matrices();
  mixed_types();
  transfers();
  captured();
  cublasDestroy(blas);
  std::printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
