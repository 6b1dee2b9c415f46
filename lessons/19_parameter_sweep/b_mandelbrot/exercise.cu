// Practice 19b: draw the Mandelbrot set, with few inactive lanes.
#include "exercise.hpp"
#include "support/ceil_div.hpp"
#include "support/cuda_check.hpp"

using namespace warpwise;  // For ceil_div.

void escape_counts(int* counts, MandelbrotView view, int limit) {
  // TODO
}
