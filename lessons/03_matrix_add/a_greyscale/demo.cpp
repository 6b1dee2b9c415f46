// Converts a rendered scene to greyscale, and saves both pictures side by side.
#include <cstdio>
#include <vector>

#include "exercise.hpp"
#include "support/demo_checks.hpp"
#include "support/device_buffer.hpp"
#include "support/picture.hpp"

int main() try {
  constexpr int kRows = 160;
  constexpr int kCols = 240;
  const warpwise::Picture scene = warpwise::rendered_scene(kCols, kRows);

  std::vector<unsigned char> grey(kRows * kCols);
  const warpwise::DeviceBuffer<unsigned char> device_rgb(scene.rgb.data(), scene.rgb.size());
  warpwise::DeviceBuffer<unsigned char> device_grey(grey.data(), grey.size());
  colour_to_greyscale(device_rgb.data(), device_grey.data(), kRows, kCols);
  device_grey.download(grey.data());

  std::vector<float> levels(grey.begin(), grey.end());
  for (float& level : levels) level /= 255;
  std::printf(
      "The input is on the left, and your result is on the right.\n"
      "A pixel that was never written is black.\n");
  warpwise::save_pictures("03a_greyscale.bmp",
                          {scene, warpwise::grey_picture(levels, kCols, kRows)});

  const auto unrounded = [&](int pixel) {
    const unsigned char* channels = &scene.rgb[3 * pixel];
    return (299 * channels[0] + 587 * channels[1] + 114 * channels[2]) / 1000.0;
  };
  // Rounding to the nearest whole number changes a value by at most a half.
  return warpwise::check_values("The grey picture", grey, unrounded, 0.5) ? 0 : 1;
} catch (const warpwise::CudaError& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
