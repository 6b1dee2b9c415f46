/// @file
/// The contract of practice problem 24b: a product of row-major matrices with cuBLAS.
#pragma once

#include <cublas_v2.h>

/// Computes `y = x * transpose(w)`: `y[sample * y_stride + out]` becomes the sum over all `in` of
/// `x[sample * inputs + in] * w[out * inputs + in]`.
///
/// One call of cuBLAS does the work, in single precision. The function launches no kernel of its
/// own, and queues no copy or memset. It frees anything that it allocates. It may return before the
/// work has finished.
///
/// @param handle    ready for use, and set to the stream for this work. Do not change its stream.
/// @param x         in device memory: `batch` rows of `inputs` floats, which stay unchanged
/// @param w         in device memory: `outputs` rows of `inputs` floats, which stay unchanged
/// @param y         in device memory: receives `batch` rows of `outputs` floats. What they held
///                  before is ignored, and the floats between the rows stay unchanged.
/// @param batch     at least 0
/// @param inputs    at least 1
/// @param outputs   at least 1
/// @param y_stride  the floats from the start of one row of `y` to the next; at least `outputs`
/// @throws std::exception or a class derived from it, if cuBLAS returns an error
void linear_layer(cublasHandle_t handle, const float* x, const float* w, float* y, int batch,
                  int inputs, int outputs, int y_stride);
