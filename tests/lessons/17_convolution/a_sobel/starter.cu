// Practice 17a: the strength of the edge at every pixel, by the Sobel operator.
#include "exercise.hpp"
#include "support/ceil_div.hpp"
#include "support/cuda_check.hpp"

using namespace warpwise;  // For ceil_div.

void sobel_edges(const float* image, float* strength, int rows, int cols) {
  // TODO
}
