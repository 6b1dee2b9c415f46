// Applies a layer to the three colours of a picture, and saves its three output channels.
#include <cmath>
#include <cstdio>
#include <vector>

#include "exercise.hpp"
#include "support/demo_checks.hpp"
#include "support/device_buffer.hpp"
#include "support/picture.hpp"

using namespace warpwise;

constexpr int kRows = 160;
constexpr int kCols = 240;
constexpr int kPixels = kRows * kCols;
constexpr double kTolerance = 1e-4;  // Far more than rounding can cause, and too little to see.

// Each output channel has one filter, which is scaled differently for red, green and blue.
constexpr float kFilters[3][9] = {
    {-1, 0, 1, -2, 0, 2, -1, 0, 1}, {-1, -2, -1, 0, 0, 0, 1, 2, 1}, {1, 1, 1, 1, 1, 1, 1, 1, 1}};
constexpr float kScales[3][3] = {{0.1f, 0.1f, 0.1f}, {0.1f, 0.1f, 0.1f}, {0.08f, 0, -0.08f}};
constexpr float kBias[3] = {0.5f, 0.5f, 0.5f};  // A sum of 0 is shown as middle grey.

int main() try {
  std::vector<Picture> pictures = {rendered_scene(kCols, kRows)};
  std::vector<float> input(3 * kPixels);
  for (int i = 0; i < 3 * kPixels; ++i)
    input[i % 3 * kPixels + i / 3] = pictures[0].rgb[i] / 255.0f;
  std::vector<float> weights(3 * 27);
  for (int i = 0; i < 3 * 27; ++i)
    weights[i] = kScales[i / 27][i / 9 % 3] * kFilters[i / 27][i % 9];

  std::vector<float> output(3 * kPixels, NAN);
  const DeviceBuffer<float> device_input(input.data(), input.size());
  const DeviceBuffer<float> device_weights(weights.data(), weights.size());
  const DeviceBuffer<float> device_bias(kBias, 3);
  DeviceBuffer<float> device_output(output.data(), output.size());
  convolution_layer(device_input.data(), device_weights.data(), device_bias.data(),
                    device_output.data(), {3, 3, kRows, kCols});
  device_output.download(output.data());
  for (auto channel = output.begin(); channel != output.end(); channel += kPixels) {
    pictures.push_back(grey_picture({channel, channel + kPixels}, kCols, kRows));
  }
  save_pictures("17b_convolution_layer.bmp", pictures);

  const auto on_cpu = [&](int element) {
    const int out = element / kPixels;
    double sum = kBias[out];
    for (int term = 0; term < 27; ++term) {
      const int row = element % kPixels / kCols - 1 + term / 3 % 3;
      const int col = element % kCols - 1 + term % 3;
      if (row < 0 || row >= kRows || col < 0 || col >= kCols) continue;
      sum += weights[out * 27 + term] * input[term / 9 * kPixels + row * kCols + col];
    }
    return sum;
  };
  if (!check_values("The output", output, on_cpu, kTolerance)) return 1;
  std::printf("All three output channels are right.\n");
  return 0;
} catch (const CudaError& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
