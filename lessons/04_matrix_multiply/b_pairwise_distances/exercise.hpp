/// @file
/// The contract of practice problem 04b: the distances between two lists of points.
#pragma once

/// Sets the element in row `i` and column `j` of `distances` to the Euclidean distance between
/// point `i` of `a` and point `j` of `b`, in a kernel. It may differ from the exact value by the
/// rounding errors of `float` arithmetic.
///
/// All three matrices are row-major and already in device memory. At least 512 threads share the
/// work when `m` is 64 and `n` is 96. The function may return before the kernel has finished. If
/// `m` or `n` is 0 it does nothing.
///
/// @param a          `m` rows by `dims` columns, with one point in each row; it stays unchanged
/// @param b          `n` rows by `dims` columns, with one point in each row; it stays unchanged
/// @param distances  receives the result, `m` rows by `n` columns; what it held before is ignored
/// @param m, n       the numbers of points, each from 0 to 65,535; `m * n` fits in an `int`
/// @param dims       the number of coordinates of each point, from 1 to 4,096
/// @throws warpwise::CudaError if the launch fails
void pairwise_distances(const float* a, const float* b, float* distances, int m, int n, int dims);
