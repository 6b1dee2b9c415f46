/// @file
/// The contract of practice problem 16a: running totals that start again at every flag.
#pragma once

/// Sets `out[i] = in[first] + ... + in[i]` for every `i` below `n`, in kernels. `first` is the last
/// index up to `i` whose flag is 1, or 0 if there is none.
///
/// The additions may be grouped in any way, but the values of one segment have no effect on the
/// results of another, not even through rounding. The order in which blocks start does not matter.
///
/// Wherever the flags are, the threads load at most 64 bytes from global memory for each element if
/// `n` is 10,000 or more, and several blocks with at least 512 threads in all share the work if `n`
/// is 65,536 or more. Nothing is copied to the host, and no memory stays allocated.
///
/// All three arrays are in device memory, and do not overlap. The function may return before its
/// kernels have finished. If `n` is 0 it does nothing.
///
/// @param in     `n` finite values, which stay unchanged
/// @param flags  `n` flags, which stay unchanged: 1 where a segment begins, and 0 elsewhere
/// @param out    receives the `n` running totals; what it held before is ignored
/// @param n      from 0 to 2^28
/// @throws warpwise::CudaError if a launch fails
void segmented_scan(const float* in, const int* flags, float* out, int n);
