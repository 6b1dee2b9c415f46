/// @file
/// The contract of practice problem 02b: apply ReLU with a grid that the caller chooses.
#pragma once

/// Sets `out[i]` to 0 if `in[i]` is negative, and to `in[i]` otherwise, for every `i` below `n`.
///
/// Both arrays are already in device memory. The function makes exactly one launch, with the
/// configuration `<<<blocks, threads>>>`, and that kernel writes all of `out`. Each element is
/// computed by only one thread, and the elements are spread over the whole grid. If `n` is 0, the
/// launch may be left out. The function may return before the kernel has finished.
///
/// @param in       the input, which holds ordinary numbers (no NaN) and stays unchanged
/// @param out      receives the result; what it held before is ignored
/// @param n        the number of elements in each array, from 0 to 2^30
/// @param blocks   the number of blocks to launch, from 1 to 65,535
/// @param threads  the number of threads in each block, from 1 to 1,024
/// @throws warpwise::CudaError if the launch fails
void apply_relu(const float* in, float* out, int n, int blocks, int threads);
