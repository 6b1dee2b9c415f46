// Practice 16b: a summed-area table, which is a scan in two dimensions.
#include "exercise.hpp"
#include "support/ceil_div.hpp"
#include "support/cuda_check.hpp"
#include "support/device_buffer.hpp"

using namespace warpwise;  // For ceil_div and DeviceBuffer.

void summed_area_table(const unsigned char* image, unsigned* table, int rows, int cols) {
  // TODO
}
