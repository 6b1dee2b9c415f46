/// @file
/// The contract of lesson 15: add up an array.
#pragma once

/// Stores the sum of `in[0]` to `in[n - 1]` in `*sum`, computed by kernels. An empty sum is 0.
///
/// The additions may be made in any order, so the last digits may differ from call to call.
/// Three limits keep the threads from waiting for each other:
///
/// - A block executes at most 4 barriers.
/// - Shared memory serves at most 4 load requests and 4 atomics for each warp, on average.
/// - Up to 2,500,000 elements take at most 5,000 atomics and stores in global memory. At that
///   length, at least 8,192 threads share the loads, which are coalesced.
///
/// Both pointers are to device memory. The function may return before the kernels have finished.
///
/// @param in   `n` floats, which stay unchanged; the address is a multiple of 16
/// @param sum  receives one float; what it held before is ignored
/// @param n    from 0 to 1,073,741,824 (2 to the power of 30)
/// @throws warpwise::CudaError if a CUDA call or a launch fails
void reduce_sum(const float* in, float* sum, int n);
