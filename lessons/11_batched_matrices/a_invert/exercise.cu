// Practice 11a: invert many small matrices.
#include "exercise.hpp"
#include "support/ceil_div.hpp"
#include "support/cuda_check.hpp"

using namespace warpwise;  // For ceil_div.

void invert_batch(const float* matrices, float* inverses, int n, int count) {
  // TODO: write a kernel above this function, and launch it here.
}
