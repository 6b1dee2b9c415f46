/// @file
/// The contract of practice problem 24a: find the k highest scores, and where they are.
#pragma once

/// Stores the `k` highest of `n` scores, the highest first, and the index of each in `scores`.
/// Of equal scores, the one with the lower index comes first.
///
/// All arrays are in device memory, do not overlap, and stay there: a call copies at most 64 bytes
/// between host and device. With `n` = 10,007 and `k` = 1,000, a launch has at least 256 threads
/// that share the work, and kernels load at most 1,000 bytes from global memory for each score. The
/// function frees the memory that it allocates, and may return before its work has finished.
///
/// @param scores       `n` values, which stay unchanged. They may be negative or infinite, but none
///                     is NaN or -0.0.
/// @param n            from 0 to 2^28
/// @param k            from 0 to `n`; if it is 0, the function does nothing
/// @param top_scores   room for only `k` scores; what it held before is ignored
/// @param top_indices  room for only `k` indices; what it held before is ignored
/// @throws warpwise::CudaError if a CUDA call or a launch fails. If that happens inside Thrust, its
///         own exception may reach the caller instead.
void find_top_k(const float* scores, int n, int k, float* top_scores, int* top_indices);
