/// @file
/// The contract of practice problem 19a: count the random points that fall inside a ball.
#pragma once

#include <cstdint>

/// Draws `points` random points for each of `batches` batches, and counts those inside the ball.
///
/// Batch `b` takes its numbers from cuRAND's generator `curandStatePhilox4_32_10_t`, with this
/// `seed`, from the start of sequence `b`. They are the numbers that `curand_uniform` gives. The
/// first `dimensions` of them are the coordinates of the first point, the next `dimensions` are
/// those of the second, and so on. A point is inside if the squares of its coordinates add up to at
/// most 1. If rounding could decide this, the point may count either way.
///
/// With 1,024 batches or more, a launch has at least 1,024 threads that share the work. Kernels
/// write at most 256 bytes to global memory for each batch; an atomic counts as 8 bytes. The
/// function frees any memory that it allocates, and may return before its kernels have finished.
///
/// @param hits        `batches` elements of device memory. `hits[b]` receives the count of batch
///                    `b`; what it held before is ignored.
/// @param batches     from 0 to 2^24; if it is 0, the function does nothing
/// @param points      the number of points in each batch, from 0 to 2^20
/// @param dimensions  the number of coordinates of a point, from 1 to 16
/// @param seed        any value; all 64 bits matter
/// @throws warpwise::CudaError if a launch fails
void count_points_in_ball(int* hits, int batches, int points, int dimensions, std::uint64_t seed);
