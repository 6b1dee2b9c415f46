/// @file
/// The contract of practice problem 18a: a sum of doubles that keeps its rounding errors.
#pragma once

/// Sets `*result` to the sum of the `n` terms, in kernels.
///
/// The error is at most 2.3e-16 times the magnitude of the exact sum, plus 1e-22 times the sum of
/// all `|terms[i]|`. The last digits may differ from run to run.
///
/// If `n` is 65,536 or more, several blocks with at least 512 threads in all share the work.
/// Nothing is copied to the host, and no memory stays allocated. The function may return before its
/// kernels have finished.
///
/// @param terms  `n` doubles in device memory, which stay unchanged. The magnitude of each is 0, or
///               from 1e-100 to 1e100
/// @param n  from 0 to 2^24; if it is 0, the result is 0
/// @param result  device memory for one double, which may hold anything before the call
/// @throws warpwise::CudaError if a launch fails
void compensated_sum(const double* terms, int n, double* result);
