// Practice 19a: count the random points that fall inside a ball.
#include <curand_kernel.h>

#include "exercise.hpp"
#include "support/ceil_div.hpp"
#include "support/cuda_check.hpp"

using namespace warpwise;  // For ceil_div.

void count_points_in_ball(int* hits, int batches, int points, int dimensions, std::uint64_t seed) {
  // TODO
}
