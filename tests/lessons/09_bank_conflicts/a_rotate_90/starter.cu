// Practice 09a: rotate an image clockwise by 90 degrees.
#include "exercise.hpp"
#include "support/ceil_div.hpp"
#include "support/cuda_check.hpp"

using namespace warpwise;  // For ceil_div.

void rotate_clockwise(const unsigned* in, unsigned* out, int rows, int cols) {
  // TODO
}
