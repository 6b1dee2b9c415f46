// Practice 04a: multiply a matrix by a vector.
#include "exercise.hpp"
#include "support/ceil_div.hpp"
#include "support/cuda_check.hpp"

using namespace warpwise;  // For ceil_div.

void matrix_times_vector(const float* a, const float* x, float* y, int rows, int cols) {
  // TODO: Write a kernel above this function, and launch it here.
}
