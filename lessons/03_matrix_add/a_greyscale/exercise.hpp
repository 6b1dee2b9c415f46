/// @file
/// The contract of practice problem 03a: convert a colour image to greyscale.
#pragma once

/// Sets each pixel of `grey` to `0.299 * red + 0.587 * green + 0.114 * blue`, rounded to the
/// nearest whole number, in a kernel. A result that ends in exactly .5 may be rounded either way.
///
/// Both images are row-major and already in device memory. At least 512 threads share the work on
/// an image of 64 rows and 96 columns. The function may return before the kernel has finished. If
/// a side is 0 it does nothing.
///
/// @param rgb   the colour image, which stays unchanged: red, green and blue for each pixel in turn
/// @param grey  receives one value for each pixel; what it held before is ignored
/// @param rows  the height in pixels, from 0 to 65,535
/// @param cols  the width in pixels, from 0 to 65,535; `3 * rows * cols` fits in an `int`
/// @throws warpwise::CudaError if the launch fails
void colour_to_greyscale(const unsigned char* rgb, unsigned char* grey, int rows, int cols);
