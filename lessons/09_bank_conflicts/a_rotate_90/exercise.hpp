/// @file
/// The contract of practice problem 09a: rotate an image clockwise by 90 degrees.
#pragma once

/// Rotates `in` in a kernel, so that its top row becomes the right-hand column of `out`.
///
/// Both images are row-major, already in device memory, and do not overlap. The function may return
/// before the kernel has finished. If a side is 0 it does nothing.
///
/// Three goals hold for an input of 136 rows and 200 columns. The loads from global memory access
/// at most 1.5 times as many sectors as the image occupies, and so do the stores. No access to
/// shared memory has a bank conflict. At least 512 threads share the work.
///
/// @param in  `rows` rows by `cols` columns of 32-bit pixels, which stay unchanged
/// @param out  receives `cols` rows by `rows` columns; what it held before is ignored
/// @param rows, cols  the size of `in`: each from 0 to 65,535, with fewer than 2^31 pixels in all
/// @throws warpwise::CudaError if the launch is refused
void rotate_clockwise(const unsigned* in, unsigned* out, int rows, int cols);
