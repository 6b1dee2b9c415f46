/// @file
/// The contract of practice problem 15b: the position of the largest element.
#pragma once

/// Stores the index of the largest element of `in` in `*index`, computed by kernels alone. Among
/// elements that are equal according to `==`, the lowest index wins. If `n` is 0, it stores -1.
///
/// With a million elements or more:
///
/// - At least 4,096 threads share the work.
/// - Over all launches, there is at most one atomic or store in global memory for every 4 threads.
///   A store counts once for every 4 bytes.
///
/// Both pointers are to device memory. The function may return before the kernels have finished. It
/// frees any memory that it allocates.
///
/// @param in     `n` floats, which stay unchanged. They may be infinite, but none is NaN. The
///               address is a multiple of 16
/// @param index  receives one int; what it held before is ignored
/// @param n      from 0 to 2^30
/// @throws warpwise::CudaError if a CUDA call or a launch fails
void arg_max(const float* in, int* index, int n);
