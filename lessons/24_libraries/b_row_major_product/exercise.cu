// Practice 24b: a product of row-major matrices with cuBLAS.
#include <cublas_v2.h>

#include <stdexcept>

#include "exercise.hpp"

void linear_layer(cublasHandle_t handle, const float* x, const float* w, float* y, int batch,
                  int inputs, int outputs, int y_stride) {
  // TODO
}
