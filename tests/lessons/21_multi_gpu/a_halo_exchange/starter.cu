// Practice 21a: simulate heat in a plate that is divided among devices.
#include "exercise.hpp"
#include "saved_device.hpp"
#include "support/ceil_div.hpp"
#include "support/cuda_check.hpp"
#include "support/device_buffer.hpp"

using namespace warpwise;  // For ceil_div and DeviceBuffer.

void spread_heat(HeatPlate plate, int steps, const int* devices, int strips) {
  // TODO: write this function, and a kernel above it.
}
