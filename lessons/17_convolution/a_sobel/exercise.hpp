/// @file
/// The contract of practice problem 17a: the strength of the edge at every pixel of an image.
#pragma once

/// Sets each element of `strength` to `sqrt(gx * gx + gy * gy)`, in a kernel. `gx` and `gy` are the
/// sums of the 3 x 3 pixels around it, with these weights:
///
///     for gx:  -1  0  1        for gy:  -1 -2 -1
///              -2  0  2                  0  0  0
///              -1  0  1                  1  2  1
///
/// A place outside the image has the value of the nearest pixel inside. The arithmetic may be in
/// `float`, in any order.
///
/// On an image of 96 rows and 128 columns, at least 512 threads share the work, and they store at
/// most 6 bytes to global memory for each pixel. No memory stays allocated.
///
/// Both arrays are row-major, in device memory, and do not overlap. The function may return before
/// the kernel has finished. If `rows` or `cols` is 0 it does nothing.
///
/// @param image  grey levels from 0 to 1, which stay unchanged
/// @param strength  receives the result; what it held before is ignored
/// @param rows, cols  the size of both, each from 0 to 65,535, with at most 2^30 pixels in all
/// @throws warpwise::CudaError if a launch fails
void sobel_edges(const float* image, float* strength, int rows, int cols);
