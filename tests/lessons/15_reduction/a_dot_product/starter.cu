// Practice 15a: the dot product of two long vectors.
#include "exercise.hpp"
#include "support/ceil_div.hpp"
#include "support/cuda_check.hpp"

using namespace warpwise;  // For ceil_div.

void vector_dot(const float* a, const float* b, float* result, int n) {
  // TODO
}
