// Practice 12a: rotate an image by any angle.
#include <cmath>

#include "exercise.hpp"
#include "support/ceil_div.hpp"
#include "support/cuda_check.hpp"
#include "support/device_buffer.hpp"

using namespace warpwise;  // For ceil_div and DeviceBuffer.

void rotate_by_angle(const float* source, float* target, int width, int height, float angle) {
  // TODO: write this function, and a kernel above it.
}
