// Rotates a picture, and saves it beside the original.
#include <cstdio>
#include <vector>

#include "exercise.hpp"
#include "support/demo_checks.hpp"
#include "support/device_buffer.hpp"
#include "support/picture.hpp"

namespace {

constexpr int kRows = 168;
constexpr int kCols = 240;
constexpr unsigned kOpaque = 0xFF000000;
constexpr unsigned kMagenta = 0xFFFF00FF;  // Marks the pixels that are never written.

// Red is the lowest byte of a pixel, followed by green, blue and opacity.
std::vector<unsigned> pixels_of(const warpwise::Picture& picture) {
  std::vector<unsigned> pixels(picture.rgb.size() / 3, kOpaque);
  for (std::size_t i = 0; i < picture.rgb.size(); ++i)
    pixels[i / 3] |= picture.rgb[i] << (i % 3 * 8);
  return pixels;
}

warpwise::Picture picture_of(const std::vector<unsigned>& pixels, int width, int height) {
  warpwise::Picture picture{width, height, std::vector<unsigned char>(pixels.size() * 3)};
  for (std::size_t i = 0; i < picture.rgb.size(); ++i)
    picture.rgb[i] = pixels[i / 3] >> (i % 3 * 8);
  return picture;
}

}  // namespace

int main() try {
  const warpwise::Picture scene = warpwise::rendered_scene(kCols, kRows);
  const std::vector<unsigned> pixels = pixels_of(scene);
  std::vector<unsigned> rotated(pixels.size(), kMagenta);

  const warpwise::DeviceBuffer<unsigned> in(pixels.data(), pixels.size());
  warpwise::DeviceBuffer<unsigned> out(rotated.data(), rotated.size());
  rotate_clockwise(in.data(), out.data(), kRows, kCols);
  out.download(rotated.data());
  warpwise::save_pictures("09a_rotate_90.bmp", {scene, picture_of(rotated, kRows, kCols)});

  const auto expected = [&](int i) { return pixels[(kRows - 1 - i % kRows) * kCols + i / kRows]; };
  if (!warpwise::check_values("The rotated picture", rotated, expected)) return 1;
  std::printf("The rotated picture is right: it has %d rows and %d columns.\n", kCols, kRows);
} catch (const warpwise::CudaError& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
