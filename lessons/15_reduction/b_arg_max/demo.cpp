// Finds the strongest echo in an imaginary radar signal, whose receiver cuts off values above 1.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <vector>

#include "exercise.hpp"
#include "support/demo_checks.hpp"
#include "support/device_buffer.hpp"

namespace {

constexpr int kSamples = 100'000;
constexpr int kSamplesInARow = 5000;

float echo(int i, int centre, float height) {
  const float distance = (i - centre) / 900.0f;
  return height * std::exp(-distance * distance);
}

}  // namespace

int main() try {
  std::vector<float> signal(kSamples);
  for (int i = 0; i < kSamples; ++i) {
    const float echoes = echo(i, 22'500, 0.5f) + echo(i, 57'500, 1.2f) + echo(i, 82'500, 0.7f);
    signal[i] = std::min(1.0f, 0.05f + 0.03f * std::sin(0.7f * i) + echoes);
  }

  int index = -1;
  const warpwise::DeviceBuffer<float> device_signal(signal.data(), kSamples);
  warpwise::DeviceBuffer<int> device_index(&index, 1);
  arg_max(device_signal.data(), device_index.data(), kSamples);
  device_index.download(&index);

  std::printf("samples from  highest value\n");
  for (int start = 0; start < kSamples; start += kSamplesInARow) {
    const auto row = signal.begin() + start;
    const float highest = *std::max_element(row, row + kSamplesInARow);
    std::printf("%12d  %.2f ", start, highest);
    for (int mark = 0; mark < 30 * highest; ++mark) std::putchar('#');
    if (index >= start && index < start + kSamplesInARow) std::printf(" <- index %d", index);
    std::putchar('\n');
  }
  std::printf("\n%td samples have the value 1. The first of them must win.\n",
              std::count(signal.begin(), signal.end(), 1.0f));
  const auto expected = std::max_element(signal.begin(), signal.end()) - signal.begin();
  return warpwise::check_value("The index", index, static_cast<double>(expected)) ? 0 : 1;
} catch (const warpwise::CudaError& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
