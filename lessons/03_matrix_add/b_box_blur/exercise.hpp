/// @file
/// The contract of practice problem 03b: blur a greyscale image.
#pragma once

/// Sets each pixel of `out` to the average of its window in `in`, to within 0.0001, in a kernel.
///
/// A pixel's window holds the pixels that are at most `radius` rows and at most `radius` columns
/// away from it, and the pixel itself. Positions outside the image are left out of the average.
///
/// Both images are row-major and already in device memory. At least 512 threads share the work on
/// an image of 64 rows and 96 columns. The function frees any memory that it allocates, and may
/// return before the kernel has finished. If a side is 0 it does nothing.
///
/// @param in      the image, with values from 0 to 1, which stays unchanged
/// @param out     another array, which receives the result; what it held before is ignored
/// @param rows    the height of each image, from 0 to 65,535
/// @param cols    the width of each image, from 0 to 65,535; `rows * cols` fits in an `int`
/// @param radius  how far the window reaches in each direction, from 0 to 10
/// @throws warpwise::CudaError if a launch fails
void box_blur(const float* in, float* out, int rows, int cols, int radius);
