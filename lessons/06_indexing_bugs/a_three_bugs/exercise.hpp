/// @file
/// The contract of practice problem 06a: halve the width and the height of an image.
#pragma once

/// Replaces each square of 2 x 2 pixels by its average, in a kernel.
///
/// Row `r` and column `c` of `out` get the average of rows `2r` and `2r + 1` and columns `2c` and
/// `2c + 1` of `in`. The last row or column is used in place of one that lies outside `in`. The
/// average is rounded to the nearest whole number, and a half is rounded up.
///
/// Both images are row-major and in device memory. At least 512 threads share the work on an input
/// of 128 x 128. The function may return before the kernel has finished. If a side is 0 it does
/// nothing.
///
/// @param in  grey pixels, which stay unchanged
/// @param out  receives half the rows and half the columns, both rounded up; what it held before is
///             ignored
/// @param rows, cols  the size of `in`: each from 0 to 65,535, with fewer than 2^31 pixels in all
/// @throws warpwise::CudaError if the launch is refused
void halve_image(const unsigned char* in, unsigned char* out, int rows, int cols);
