/// @file
/// The contract of lesson 25: the matrix product of lesson 08, with far fewer loads.
#pragma once

/// Computes the matrix product `c = a * b` in `float` arithmetic.
///
/// All three matrices are row-major and already in device memory. They may start at any `float`,
/// so an address need not be a multiple of 16. No size is over 65,535, and each matrix has fewer
/// than 2^31 elements. The function may return before its kernels have finished. If `m` or `n` is 0
/// it does nothing.
///
/// When all sizes are multiples of 256 and all addresses multiples of 16, it also meets these
/// goals:
/// - For each of the `m * n * k` multiply-adds, threads load at most 0.2 bytes from global memory
///   and 2.5 bytes from shared memory.
/// - Loads from `b` and from shared memory are vector loads of 16 bytes.
/// - A block executes at most `k / 8 + 4` barriers.
///
/// @param a  the left factor, `m` rows by `k` columns, which stays unchanged
/// @param b  the right factor, `k` rows by `n` columns, which stays unchanged
/// @param c  receives the product, `m` rows by `n` columns; what it held before is ignored
/// @param m, n  the size of `c`, which need not be a multiple of anything
/// @param k  the number of terms in each sum; if it is 0, every element of `c` becomes 0
/// @throws warpwise::CudaError if a launch fails
void matrix_multiply(const float* a, const float* b, float* c, int m, int n, int k);
