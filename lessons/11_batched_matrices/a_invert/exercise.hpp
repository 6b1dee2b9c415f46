/// @file
/// The contract of practice problem 11a: invert many small matrices.
#pragma once

/// Computes the inverse of each of `count` matrices, in kernels.
///
/// Each array holds `count` row-major matrices of `n` x `n`, one after another, in device memory.
/// The function may return before the kernels have finished. If `n` or `count` is 0 it does
/// nothing.
///
/// No pivot is 0 or near 0, so rows need not be exchanged: the absolute value of each element on
/// the diagonal is from 1 to 1,000, and at least twice the sum of the other absolute values in its
/// row. An element of an inverse may be wrong by 0.0001 times the largest absolute value in that
/// inverse.
///
/// - A batch of 1,000 matrices or more takes at most one launch for every 100 matrices.
/// - If `n` is 16 or more, at least 16 threads share the work on each matrix.
/// - If `n` is 16 or more, at most `4 * count * n * n` floats are loaded from global memory.
///
/// @param matrices  the matrices to invert, which stay unchanged
/// @param inverses  receives their inverses, in the same order; what it held before is ignored
/// @param n         the side of each matrix, at most 32
/// @param count     the number of matrices, which may be over 65,535. The product `count * n * n`
///                  fits in an `int`.
/// @throws warpwise::CudaError if a launch fails
void invert_batch(const float* matrices, float* inverses, int n, int count);
