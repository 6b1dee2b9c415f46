// Practice 14b: equalise the histogram of a grey picture.
#include "exercise.hpp"
#include "support/ceil_div.hpp"
#include "support/cuda_check.hpp"
#include "support/device_buffer.hpp"

using namespace warpwise;  // For ceil_div and DeviceBuffer.

void equalise_histogram(const unsigned char* in, unsigned char* out, int n) {
  // TODO
}
