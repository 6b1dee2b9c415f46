// Practice 08a: a matrix product with tiles whose size is chosen at run time.
#include "exercise.hpp"
#include "support/ceil_div.hpp"
#include "support/cuda_check.hpp"

using namespace warpwise;  // For ceil_div.

void multiply_with_tile(const float* a, const float* b, float* c, int m, int n, int k, int tile) {
  // TODO: write a kernel above this function, and launch it here.
}
