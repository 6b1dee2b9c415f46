/// @file
/// The contract of practice problem 17b: a convolution layer of a neural network.
#pragma once

/// The sizes of a convolution layer. Neither its input nor its output has over 2^30 elements.
struct LayerShape {
  int in_channels;   ///< From 1 to 1,024.
  int out_channels;  ///< From 0 to 1,024.
  int rows;          ///< The height of every channel, from 0 to 65,535.
  int cols;          ///< The width of every channel, from 0 to 65,535.
};

/// Sets `output[out][row][col]` to `bias[out]` plus the sum of
/// `weights[out][in][i][j] * input[in][row - 1 + i][col - 1 + j]`, over every input channel `in`
/// and over `i` and `j` from 0 to 2, in kernels. A place outside the image has the value 0. The
/// terms may be added in `float`, in any order.
///
/// With 8 input channels and 16 output channels of 32 rows and 64 columns, at least 512 threads
/// share the work. Apart from `weights` and `bias`, they load at most `3 * in_channels` floats from
/// global memory for each element of the output. No memory stays allocated.
///
/// All four arrays are in device memory, and do not overlap. Each is stored without gaps, with its
/// last index changing fastest. Only `output` is changed. The function may return before its
/// kernels have finished. If the output has no elements it does nothing.
///
/// @param input    `in_channels * rows * cols` finite values
/// @param weights  `out_channels * in_channels * 3 * 3` finite values
/// @param bias     `out_channels` finite values
/// @param output   receives `out_channels * rows * cols` values; what it held before is ignored
/// @param shape    the sizes
/// @throws warpwise::CudaError if a launch fails
void convolution_layer(const float* input, const float* weights, const float* bias, float* output,
                       LayerShape shape);
