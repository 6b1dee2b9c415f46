// Finds a weak tone in loud noise: its dot product with a wave of the same pitch is large.
#include <cmath>
#include <cstdio>
#include <numbers>
#include <random>
#include <vector>

#include "exercise.hpp"
#include "support/demo_checks.hpp"
#include "support/device_buffer.hpp"

namespace {

using warpwise::DeviceBuffer;

constexpr int kSamples = 48'000;  // One second of sound.

std::vector<float> wave(int hertz) {
  std::vector<float> samples(kSamples);
  for (int i = 0; i < kSamples; ++i) {
    samples[i] = static_cast<float>(std::sin(2 * std::numbers::pi * hertz * i / kSamples));
  }
  return samples;
}

float dot_on_device(const std::vector<float>& a, const std::vector<float>& b) {
  float result = NAN;
  const DeviceBuffer<float> device_a(a.data(), kSamples);
  const DeviceBuffer<float> device_b(b.data(), kSamples);
  DeviceBuffer<float> device_result(&result, 1);
  vector_dot(device_a.data(), device_b.data(), device_result.data(), kSamples);
  device_result.download(&result);
  return result;
}

}  // namespace

int main() try {
  std::mt19937 engine(1);  // NOLINT(bugprone-random-generator-seed): the same noise in every run.
  std::uniform_real_distribution<float> noise(-1, 1);
  std::vector<float> sound = wave(440);
  for (float& sample : sound) sample = 0.1f * sample + noise(engine);

  std::printf("A sound of %d samples holds one tone, and noise that is 10 times as strong.\n\n",
              kSamples);
  std::printf("pitch, Hz  dot product\n");
  for (const int hertz : {262, 294, 330, 349, 392, 440, 494, 523}) {
    const std::vector<float> tone = wave(hertz);
    const float result = dot_on_device(sound, tone);
    std::printf("%9d  %11.1f ", hertz, result);
    for (int mark = 100; mark <= 4000 && mark <= std::abs(result); mark += 100) std::putchar('#');
    std::putchar('\n');

    double expected = 0;
    for (int i = 0; i < kSamples; ++i) expected += static_cast<double>(sound[i]) * tone[i];
    if (!warpwise::check_value("The dot product", result, expected, 0.5)) return 1;
  }
  return 0;
} catch (const warpwise::CudaError& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
