/// @file
/// The contract of practice problem 15a: the dot product of two long vectors.
#pragma once

/// Stores the sum of all `a[i] * b[i]` in `*result`, computed by kernels alone. An empty sum is 0.
///
/// The additions may be made in `float`, in any order. With a million elements or more:
///
/// - At least 4,096 threads share the work, and their loads from `a` and `b` are coalesced.
/// - Over all launches, there is at most one atomic or store in global memory for every 4 threads.
///   A store counts once for every 4 bytes.
///
/// All pointers are to device memory. The function may return before the kernels have finished. It
/// frees any memory that it allocates.
///
/// @param a       `n` floats, which stay unchanged; the address is a multiple of 16
/// @param b       the same as for `a`; both may be the same array
/// @param result  receives one float; what it held before is ignored
/// @param n       from 0 to 2^30
/// @throws warpwise::CudaError if a CUDA call or a launch fails
void vector_dot(const float* a, const float* b, float* result, int n);
