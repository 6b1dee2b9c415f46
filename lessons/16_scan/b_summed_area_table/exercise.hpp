/// @file
/// The contract of practice problem 16b: the sums of all rectangles that start in an image's
/// corner.
#pragma once

/// Sets `table[row * cols + col]` to the exact sum of the pixels in rows 0 to `row` and columns 0
/// to `col`, both included, in kernels.
///
/// On an image of 64 rows and 256 columns, at least 128 threads share the work, and at most 60
/// bytes for each pixel move to or from global memory, counted in whole sectors. No memory stays
/// allocated.
///
/// Both arrays are row-major, in device memory, and do not overlap. The function may return before
/// its kernels have finished. If `rows` or `cols` is 0 it does nothing.
///
/// @param image  grey levels from 0 to 255, which stay unchanged
/// @param table  receives the sums; what it held before is ignored
/// @param rows, cols  the size of both, each from 0 to 65,535, with at most 2^24 pixels in all
/// @throws warpwise::CudaError if a launch fails
void summed_area_table(const unsigned char* image, unsigned* table, int rows, int cols);
