// Practice 03a: convert a colour image to greyscale.
#include "exercise.hpp"
#include "support/ceil_div.hpp"
#include "support/cuda_check.hpp"

using namespace warpwise;  // For ceil_div.

void colour_to_greyscale(const unsigned char* rgb, unsigned char* grey, int rows, int cols) {
  // TODO: Write a kernel above this function, and launch it here.
}
