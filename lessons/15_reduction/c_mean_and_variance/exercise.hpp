/// @file
/// The contract of practice problem 15c: the mean and the variance of an array, in one pass.
#pragma once

/// Stores the mean of the elements in `*mean`, and the mean of their squared differences from it in
/// `*variance`, computed by kernels alone. If `n` is 0, both become 0.
///
/// Let `s` be the square root of the true variance, or a thousandth of the absolute value of the
/// true mean if that is larger. The error of the mean is at most `s / 100`, and the error of the
/// variance is at most `s * s / 100`.
///
/// With a million elements or more:
///
/// - At least 4,096 threads share the work. They read `in` once, with coalesced loads.
/// - Over all launches, there is at most one atomic or store in global memory for every 4 threads.
///   A store counts once for every 4 bytes.
///
/// All pointers are to device memory. The function may return before the kernels have finished. It
/// frees any memory that it allocates.
///
/// @param in        `n` floats, which stay unchanged. Each is 0, or has an absolute value from
///                  1e-10 to 1e10. The address is a multiple of 16
/// @param mean      receives one float; what it held before is ignored
/// @param variance  receives one float; what it held before is ignored
/// @param n         from 0 to 2^24
/// @throws warpwise::CudaError if a CUDA call or a launch fails
void mean_and_variance(const float* in, float* mean, float* variance, int n);
