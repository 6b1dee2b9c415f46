// Practice 15b: find the position of the largest element.
#include <cmath>

#include "exercise.hpp"
#include "support/ceil_div.hpp"
#include "support/cuda_check.hpp"
#include "support/device_buffer.hpp"

using namespace warpwise;  // For ceil_div and DeviceBuffer.

void arg_max(const float* in, int* index, int n) {
  // TODO
}
