/// @file
/// The contract of lesson 16: the running totals of an array of any length.
#pragma once

/// How many floats of working space the caller gives to prefix_sum() for `n` elements.
/// It is enough for every level of totals, with blocks of 32 threads or more.
constexpr int scratch_floats(int n) { return n / 16 + 256; }

/// Sets `out[i] = in[0] + ... + in[i]` for every `i` below `n`, in kernels: an inclusive scan.
///
/// The additions may be grouped in any way. Nothing is copied to or from the host. On a long array:
///
/// - At most 20 bytes for each element move to or from global memory, counted in whole sectors. The
///   goal is 15 bytes, and an answer that moves more passes with a note.
/// - There is at most one store request to shared memory for every 5 elements.
///
/// All three arrays are in device memory. `out` may be the very same array as `in`; apart from
/// that, none overlap. The function may return before its kernels have finished. If `n` is 0 it
/// does nothing.
///
/// @param in       `n` finite values, which stay unchanged unless `out` is `in`
/// @param out      receives the `n` running totals
/// @param n        from 0 to 2^30
/// @param scratch  `scratch_floats(n)` floats to use as you like; they may hold anything at first
/// @throws warpwise::CudaError if a launch fails
void prefix_sum(const float* in, float* out, int n, float* scratch);
