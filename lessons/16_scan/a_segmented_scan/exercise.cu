// Practice 16a: running totals that start again at every flag.
#include "exercise.hpp"
#include "support/ceil_div.hpp"
#include "support/cuda_check.hpp"
#include "support/device_buffer.hpp"

using namespace warpwise;  // For ceil_div and DeviceBuffer.

void segmented_scan(const float* in, const int* flags, float* out, int n) {
  // TODO
}
