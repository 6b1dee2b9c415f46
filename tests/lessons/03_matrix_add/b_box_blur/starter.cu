// Practice 03b: blur a greyscale image.
#include "exercise.hpp"
#include "support/ceil_div.hpp"
#include "support/cuda_check.hpp"

using namespace warpwise;  // For ceil_div.

void box_blur(const float* in, float* out, int rows, int cols, int radius) {
  // TODO: Write a kernel above this function, and launch it here.
}
