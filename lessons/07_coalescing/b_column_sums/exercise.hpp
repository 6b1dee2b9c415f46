/// @file
/// The contract of practice problem 07b: add up each column of a matrix.
#pragma once

/// Computes the sum of each column of `matrix` with kernels, adding the terms in any order.
///
/// Two goals hold for 64 rows of 2,048 columns, and for 8,192 rows of 32 columns. The loads of all
/// kernels together access at most three times as many sectors as the matrix occupies. And at least
/// 1,024 threads of one launch share the work.
///
/// The function frees all memory that it allocates. It may return before its kernels have finished.
///
/// @param matrix  a row-major matrix in device memory, with fewer than 2^31 elements, which stays
///                unchanged
/// @param sums  device memory that receives `cols` sums; what it held before is ignored
/// @param rows  from 0 to 65,535; if it is 0, every sum becomes 0
/// @param cols  from 0 to 1,000,000; if it is 0, the function does nothing
/// @throws warpwise::CudaError if a launch is refused
void column_sums(const float* matrix, float* sums, int rows, int cols);
