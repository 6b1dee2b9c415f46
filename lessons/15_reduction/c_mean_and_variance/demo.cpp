// Moves the same data further and further from 0. The variance should stay the same.
#include <cmath>
#include <cstdio>
#include <vector>

#include "exercise.hpp"
#include "support/demo_checks.hpp"
#include "support/device_buffer.hpp"

namespace {

using warpwise::DeviceBuffer;

constexpr int kLength = 8000;
constexpr float kExample[] = {2, 4, 4, 4, 5, 5, 7, 9};  // The mean is 5, and the variance is 4.

// The mean of the squares minus the square of the mean: right on paper, but not in floats.
float variance_from_squares(const std::vector<float>& in) {
  float sum = 0;
  float squares = 0;
  for (const float value : in) {
    sum += value;
    squares += value * value;
  }
  return squares / kLength - (sum / kLength) * (sum / kLength);
}

bool show_row(float offset) {
  std::vector<float> in(kLength);
  for (int i = 0; i < kLength; ++i) in[i] = offset + kExample[i / (kLength / 8)];
  float mean = NAN;
  float variance = NAN;
  const DeviceBuffer<float> device_in(in.data(), kLength);
  DeviceBuffer<float> device_mean(&mean, 1);
  DeviceBuffer<float> device_variance(&variance, 1);
  mean_and_variance(device_in.data(), device_mean.data(), device_variance.data(), kLength);
  device_mean.download(&mean);
  device_variance.download(&variance);

  std::printf("%6.0f  %9.3f  %13.4f  %24.4f\n", offset, mean, variance, variance_from_squares(in));
  return warpwise::check_value("The mean", mean, offset + 5, 0.02) &&
         warpwise::check_value("The variance", variance, 4, 0.04);
}

}  // namespace

int main() try {
  std::printf("%d elements with a variance of 4, and an offset added to each.\n\n", kLength);
  std::printf("offset  your mean  your variance  from float squares (CPU)\n");
  for (const float offset : {0.0f, 10.0f, 100.0f, 500.0f, 1000.0f, 1900.0f}) {
    if (!show_row(offset)) return 1;
  }
  return 0;
} catch (const warpwise::CudaError& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
