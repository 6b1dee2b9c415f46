// Practice 18a: a sum of doubles that keeps its rounding errors.
#include "exercise.hpp"
#include "support/ceil_div.hpp"
#include "support/cuda_check.hpp"
#include "support/device_buffer.hpp"

using namespace warpwise;  // For ceil_div and DeviceBuffer.

void compensated_sum(const double* terms, int n, double* result) {
  // TODO
}
