/// @file
/// The contract of practice problem 04a: multiply a matrix by a vector.
#pragma once

/// Computes `y = a * x` in a kernel: `y[row]` is the dot product of that row of `a` with `x`. It
/// may differ from the exact value by the rounding errors of `float` arithmetic.
///
/// All three arrays are already in device memory. At least 512 threads share the work on a matrix
/// of 2,048 rows and 16 columns. The function may return before the kernel has finished. If `rows`
/// is 0 it does nothing.
///
/// @param a     the row-major matrix, which stays unchanged; `rows * cols` fits in an `int`
/// @param x     the vector of `cols` elements, which stays unchanged
/// @param y     receives the `rows` elements of the product; what it held before is ignored
/// @param rows  the height of `a`, from 0 to 500,000
/// @param cols  the width of `a`, from 0 to 500,000; if it is 0, every element of `y` becomes 0
/// @throws warpwise::CudaError if the launch fails
void matrix_times_vector(const float* a, const float* x, float* y, int rows, int cols);
