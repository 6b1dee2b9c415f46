// Practice 24b: a product of row-major matrices with cuBLAS.
#include <cublas_v2.h>

#include <stdexcept>

#include "exercise.hpp"

void linear_layer(cublasHandle_t handle, const float* x, const float* w, float* y, int batch,
                  int inputs, int outputs, int y_stride) {
  // cuBLAS sees each matrix transposed, so it computes transpose(y) = w * transpose(x).
  const float alpha = 1;
  const float beta = 0;
  const cublasStatus_t status =
      cublasSgemm(handle, CUBLAS_OP_T, CUBLAS_OP_N, outputs, batch, inputs,  // op, op, m, n, k
                  &alpha, w, inputs, x, inputs, &beta, y, y_stride);
  if (status != CUBLAS_STATUS_SUCCESS) throw std::runtime_error(cublasGetStatusString(status));
}
