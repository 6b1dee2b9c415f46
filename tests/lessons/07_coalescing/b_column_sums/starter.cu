// Practice 07b: add up each column of a matrix.
#include <algorithm>

#include "exercise.hpp"
#include "support/ceil_div.hpp"
#include "support/cuda_check.hpp"
#include "support/device_buffer.hpp"

using namespace warpwise;  // For ceil_div and DeviceBuffer.

void column_sums(const float* matrix, float* sums, int rows, int cols) {
  // TODO
}
