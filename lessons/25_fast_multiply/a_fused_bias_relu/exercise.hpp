/// @file
/// The contract of practice problem 25a: a matrix product with bias and ReLU in its epilogue.
#pragma once

/// Computes a dense layer of a neural network, in `float` arithmetic.
///
/// Element (`row`, `col`) of `y` is the dot product of row `row` of `x` and row `col` of `weights`,
/// plus `bias[col]`, or 0 if that is negative.
///
/// All arrays are in device memory and start at a multiple of 16 bytes. The matrices are row-major.
/// No size is over 65,535, and each matrix has fewer than 2^31 elements. No input is infinite or
/// NaN. The function frees any memory that it allocates, and may return before its kernels have
/// finished.
///
/// These goals are measured with `m` = 256, `n` = 256 and `k` = 128:
/// - Kernels write at most 6 bytes to global memory for each element of `y`. An atomic counts as 4.
/// - For each of the `m * n * k` multiply-adds, threads load at most 0.25 bytes from global memory
///   and 2.5 bytes from shared memory.
/// - A launch has at least 256 threads that share the work.
///
/// @param x        the inputs, `m` rows by `k` columns, which stay unchanged
/// @param weights  `n` rows by `k` columns, which stay unchanged
/// @param bias     `n` values, which stay unchanged
/// @param y        receives the outputs, `m` rows by `n` columns; what it held before is ignored
/// @param m, n     the size of `y`; if either is 0, the function does nothing
/// @param k        the number of terms in each dot product; if it is 0, each dot product is 0
/// @throws warpwise::CudaError if a launch fails
void dense_relu_layer(const float* x, const float* weights, const float* bias, float* y, int m,
                      int n, int k);
