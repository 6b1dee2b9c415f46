/// @file
/// The contract of practice problem 14b: spread the brightnesses of a picture over the whole range.
#pragma once

/// The number of brightnesses that a pixel can have, from 0 (black) to 255 (white).
inline constexpr int kBrightnesses = 256;

/// Sets `out[i]` to `255 * c / n`, rounded down, where `c` is the number of pixels of `in` that are
/// at most as bright as `in[i]`. Kernels do all the work: no pixel or count is copied to the host.
///
/// With a million pixels or more:
///
/// - There is at most one atomic operation on global memory for every 2 pixels.
/// - Every kernel that reads or writes the picture has at least 2,048 threads that share the work,
///   and its accesses to the picture are coalesced.
///
/// Both arrays are in device memory, do not overlap, and start at a multiple of 16 bytes. The
/// function may return before the kernels have finished. It frees any memory that it allocates.
///
/// @param in   `n` pixels, which stay unchanged
/// @param out  receives `n` pixels; what it held before is ignored
/// @param n    from 0 to 2^23, so that `255 * n` fits in an `int`
/// @throws warpwise::CudaError if a CUDA call or a launch fails
void equalise_histogram(const unsigned char* in, unsigned char* out, int n);
