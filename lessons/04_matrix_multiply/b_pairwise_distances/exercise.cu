// Practice 04b: the distances between two lists of points.
#include "exercise.hpp"
#include "support/ceil_div.hpp"
#include "support/cuda_check.hpp"

using namespace warpwise;  // For ceil_div.

void pairwise_distances(const float* a, const float* b, float* distances, int m, int n, int dims) {
  // TODO: Write a kernel above this function, and launch it here.
}
