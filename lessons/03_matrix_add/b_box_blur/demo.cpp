// Blurs a rendered scene with two radii, and saves the pictures side by side.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <vector>

#include "exercise.hpp"
#include "support/demo_checks.hpp"
#include "support/device_buffer.hpp"
#include "support/picture.hpp"

namespace {

using Image = std::vector<float>;

constexpr int kRows = 160;
constexpr int kCols = 240;

Image blurred(const Image& image, int radius) {
  Image result(image.size(), NAN);
  const warpwise::DeviceBuffer<float> in(image.data(), image.size());
  warpwise::DeviceBuffer<float> out(result.data(), result.size());
  box_blur(in.data(), out.data(), kRows, kCols, radius);
  out.download(result.data());
  return result;
}

bool is_right(const char* name, const Image& result, const Image& image, int radius) {
  const auto average = [&](int pixel) {
    const int top = std::max(pixel / kCols - radius, 0);
    const int bottom = std::min(pixel / kCols + radius, kRows - 1);
    const int left = std::max(pixel % kCols - radius, 0);
    const int right = std::min(pixel % kCols + radius, kCols - 1);
    double sum = 0;
    for (int row = top; row <= bottom; ++row) {
      for (int col = left; col <= right; ++col) sum += image[row * kCols + col];
    }
    return sum / ((bottom - top + 1) * (right - left + 1));
  };
  return warpwise::check_values(name, result, average, 1e-4);
}

warpwise::Picture picture_of(const Image& image) {
  return warpwise::grey_picture(image, kCols, kRows);
}

}  // namespace

int main() try {
  const Image sharp = warpwise::grey_levels(warpwise::rendered_scene(kCols, kRows));
  const Image middle = blurred(sharp, 1);
  const Image right = blurred(sharp, 4);

  std::printf(
      "From left to right: the input, and your results with radius 1 and radius 4.\n"
      "A pixel that was never written, or is not a number, is magenta (bright pink).\n");
  warpwise::save_pictures("03b_box_blur.bmp",
                          {picture_of(sharp), picture_of(middle), picture_of(right)});
  if (!is_right("The picture with radius 1", middle, sharp, 1)) return 1;
  return is_right("The picture with radius 4", right, sharp, 4) ? 0 : 1;
} catch (const warpwise::CudaError& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
