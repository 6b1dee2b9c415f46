// Finds the edges of a picture, and saves both side by side.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <vector>

#include "exercise.hpp"
#include "support/demo_checks.hpp"
#include "support/device_buffer.hpp"
#include "support/picture.hpp"

namespace {

using namespace warpwise;

constexpr int kRows = 160;
constexpr int kCols = 240;
constexpr double kTolerance = 1e-4;  // Far more than rounding can cause, and too little to see.

double strength_on_cpu(const std::vector<float>& image, int row, int col) {
  double gx = 0;
  double gy = 0;
  for (int down = -1; down <= 1; ++down) {
    for (int right = -1; right <= 1; ++right) {
      const float pixel = image[std::clamp(row + down, 0, kRows - 1) * kCols +
                                std::clamp(col + right, 0, kCols - 1)];
      gx += right * (down == 0 ? 2 : 1) * pixel;
      gy += down * (right == 0 ? 2 : 1) * pixel;
    }
  }
  return std::hypot(gx, gy);
}

}  // namespace

int main() try {
  const std::vector<float> image = grey_levels(rendered_scene(kCols, kRows));
  std::vector<float> strength(image.size(), NAN);
  const DeviceBuffer<float> device_image(image.data(), image.size());
  DeviceBuffer<float> device_strength(strength.data(), strength.size());
  sobel_edges(device_image.data(), device_strength.data(), kRows, kCols);
  device_strength.download(strength.data());
  save_pictures("17a_sobel.bmp",
                {grey_picture(image, kCols, kRows), grey_picture(strength, kCols, kRows)});

  const auto expected = [&](int i) { return strength_on_cpu(image, i / kCols, i % kCols); };
  if (!check_values("The strength", strength, expected, kTolerance)) return 1;
  std::printf("Every pixel is right. The strongest edge has a strength of %.2f.\n",
              std::ranges::max(strength));
  return 0;
} catch (const CudaError& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
