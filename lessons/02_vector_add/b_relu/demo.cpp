// Applies ReLU to a wave with three different grids, and draws the results.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <utility>
#include <vector>

#include "exercise.hpp"
#include "support/demo_checks.hpp"
#include "support/device_buffer.hpp"

namespace {

constexpr int kLength = 64;
constexpr int kHeight = 3;

// Each element is a column. One that is not a number becomes a '?' on the line of 0.
void draw(const std::vector<float>& values, int lowest_level) {
  for (int level = kHeight; level >= lowest_level; --level) {
    std::printf("%3d |", level);
    for (const float value : values) {
      const bool unwritten = std::isnan(value) && level == 0;
      std::putchar(unwritten ? '?' : std::round(value) == level ? '*' : ' ');
    }
    std::putchar('\n');
  }
}

}  // namespace

int main() try {
  std::vector<float> wave(kLength);
  for (int i = 0; i < kLength; ++i) wave[i] = kHeight * std::sin(i / 5.0F);
  const warpwise::DeviceBuffer<float> in(wave.data(), kLength);
  std::printf("The input has %d elements.\n", kLength);
  draw(wave, -kHeight);

  for (const auto& [blocks, threads] : {std::pair{2, 32}, std::pair{3, 8}, std::pair{1, 1}}) {
    std::vector<float> result(kLength, NAN);
    warpwise::DeviceBuffer<float> out(result.data(), kLength);
    apply_relu(in.data(), out.data(), kLength, blocks, threads);
    out.download(result.data());

    std::printf("\nThe output with <<<%d, %d>>>. A '?' was never written.\n", blocks, threads);
    draw(result, 0);
    const auto expected = [&](int i) { return std::max(wave[i], 0.0F); };
    if (!warpwise::check_values("The output", result, expected)) return 1;
  }
  return 0;
} catch (const warpwise::CudaError& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
