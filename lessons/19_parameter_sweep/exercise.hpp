/// @file
/// The contract of lesson 19: find the best of more candidates than any memory could hold.
#pragma once

#include <cstdint>

#include "model.hpp"

/// The best candidate among some.
struct Best {
  double cost;          ///< From cost_of(). A `float` would leave unwritten bytes in the struct.
  std::uint64_t index;  ///< Its index in the whole space.
};

/// The best of no candidates. Every real one beats it.
__host__ __device__ inline Best no_best() { return {INFINITY, UINT64_MAX}; }

/// The candidate with this `index`, which is below `size_of(space)`.
///
/// Candidates are numbered as four nested loops would meet them, with `position` outermost, then
/// `velocity`, then `stiffness`, and `damping` innermost. value_of() gives a parameter's value.
__host__ __device__ Spring spring_at(Space space, std::uint64_t index);

/// Tries the candidates from `first` to `first + count - 1` in a kernel, and waits for the result.
///
/// A long range is spread over at least 4,096 threads. However long it is, one call starts at most
/// 1,200,000 threads, they write at most 1 MiB to global memory (an atomic counts as 8 bytes), and
/// the memory that it allocates has a fixed limit. It frees that memory.
///
/// @param space    the candidates
/// @param first    the index at which the range starts
/// @param count    the length of the range, which lies within the space
/// @param samples  the measured positions, in device memory; they stay unchanged
/// @param n        the number of samples, from 1 to 1,024
/// @return the candidate with the lowest cost_of(), and among equal costs the one with the lowest
///         index; no_best() if `count` is 0
/// @throws warpwise::CudaError if a CUDA call or a kernel fails
Best sweep(Space space, std::uint64_t first, std::uint64_t count, const float* samples, int n);

/// Searches from coarse to fine, in `rounds` sweeps of a whole space; `rounds` is at least 1.
///
/// The first round sweeps `space`. Each later one sweeps zoom_in() of the previous round's space
/// and winner. `samples` and `n` are as for sweep().
///
/// @return the winner of the last round
/// @throws warpwise::CudaError if sweep() does
Spring refine(Space space, int rounds, const float* samples, int n);
