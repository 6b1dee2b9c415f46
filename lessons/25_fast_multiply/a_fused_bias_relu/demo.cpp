// A layer of ten neurons recognises the digits of a seven-segment display.
#include <cmath>
#include <cstdio>
#include <vector>

#include "exercise.hpp"
#include "support/demo_checks.hpp"
#include "support/device_buffer.hpp"

int main() try {
  constexpr int kDigits = 10;
  constexpr int kSegments = 7;
  // Which segments are lit: clockwise from the top, and then the middle one.
  const char* const lit[kDigits] = {"1111110", "0110000", "1101101", "1111001", "0110011",
                                    "1011011", "1011111", "1110000", "1111111", "1111011"};

  // Before ReLU, a neuron gives 2, less 1 for each segment that differs from its own digit.
  std::vector<float> x(kDigits * kSegments);
  std::vector<float> weights(x.size());
  std::vector<float> bias(kDigits, 2);
  for (int i = 0; i < kDigits * kSegments; ++i) {
    const int digit = i / kSegments;
    x[i] = lit[digit][i % kSegments] - '0';
    weights[i] = 2 * x[i] - 1;
    bias[digit] -= x[i];
  }

  using Array = warpwise::DeviceBuffer<float>;
  std::vector<float> y(kDigits * kDigits, NAN);
  const Array device_x(x.data(), x.size());
  const Array device_weights(weights.data(), weights.size());
  const Array device_bias(bias.data(), bias.size());
  Array device_y(y.data(), y.size());
  dense_relu_layer(device_x.data(), device_weights.data(), device_bias.data(), device_y.data(),
                   kDigits, kDigits, kSegments);
  device_y.download(y.data());

  std::printf("A neuron gives 2 for its own digit, and 1 if one segment differs.\nneuron ");
  for (int neuron = 0; neuron < kDigits; ++neuron) std::printf("%4d", neuron);
  for (int i = 0; i < kDigits * kDigits; ++i) {
    if (i % kDigits == 0) std::printf("\ndigit %d", i / kDigits);
    std::printf("%4g", y[i]);
  }
  std::printf("\n");

  const auto expected = [&](int i) {
    int differences = 0;
    for (int s = 0; s < kSegments; ++s) differences += lit[i / kDigits][s] != lit[i % kDigits][s];
    return differences < 2 ? 2 - differences : 0;
  };
  return warpwise::check_values("The output", y, expected) ? 0 : 1;
} catch (const warpwise::CudaError& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
