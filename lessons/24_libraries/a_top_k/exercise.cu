// Practice 24a: find the k highest scores, and where they are.
#include "exercise.hpp"
#include "support/ceil_div.hpp"
#include "support/cuda_check.hpp"
#include "support/device_buffer.hpp"

using namespace warpwise;  // For ceil_div and DeviceBuffer.

void find_top_k(const float* scores, int n, int k, float* top_scores, int* top_indices) {
  // TODO
}
