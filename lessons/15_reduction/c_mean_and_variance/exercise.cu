// Practice 15c: the mean and the variance of an array, in one pass.
#include "exercise.hpp"
#include "support/ceil_div.hpp"
#include "support/cuda_check.hpp"
#include "support/device_buffer.hpp"

using namespace warpwise;  // For ceil_div and DeviceBuffer.

void mean_and_variance(const float* in, float* mean, float* variance, int n) {
  // TODO
}
