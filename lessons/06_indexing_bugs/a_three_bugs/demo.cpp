// Halves a picture three times, and saves all four sizes side by side.
#include <algorithm>
#include <cstdio>
#include <vector>

#include "exercise.hpp"
#include "support/demo_checks.hpp"
#include "support/device_buffer.hpp"
#include "support/picture.hpp"

namespace {

constexpr int kRows = 200, kCols = 132;

struct Image {
  int rows, cols;
  std::vector<unsigned char> pixels;

  int at(int row, int col) const {
    return pixels[std::min(row, rows - 1) * cols + std::min(col, cols - 1)];
  }
};

Image halved(const Image& image) {
  Image half{(image.rows + 1) / 2, (image.cols + 1) / 2, {}};
  half.pixels.assign(half.rows * half.cols, 255);  // What is never written stays white.
  const warpwise::DeviceBuffer<unsigned char> in(image.pixels.data(), image.pixels.size());
  warpwise::DeviceBuffer<unsigned char> out(half.pixels.data(), half.pixels.size());
  halve_image(in.data(), out.data(), image.rows, image.cols);
  out.download(half.pixels.data());
  return half;
}

warpwise::Picture enlarged(const Image& image, int factor) {
  std::vector<float> levels(kRows * kCols);
  for (int i = 0; i < kRows * kCols; ++i)
    levels[i] = image.at(i / kCols / factor, i % kCols / factor) / 255.0F;
  return warpwise::grey_picture(levels, kCols, kRows);
}

}  // namespace

int main() try {
  std::vector<Image> images = {{kRows, kCols, {}}};
  for (const float level : warpwise::grey_levels(warpwise::rendered_scene(kCols, kRows)))
    images[0].pixels.push_back(warpwise::to_byte(level));
  std::vector<warpwise::Picture> pictures = {enlarged(images[0], 1)};
  for (const int factor : {2, 4, 8}) {
    images.push_back(halved(images.back()));
    pictures.push_back(enlarged(images.back(), factor));
  }
  warpwise::save_pictures("06a_three_bugs.bmp", pictures);

  for (int step = 1; step < std::ssize(images); ++step) {
    const Image& in = images[step - 1];
    const Image& out = images[step];
    const auto average = [&](int i) {
      const int r = i / out.cols * 2;
      const int c = i % out.cols * 2;
      return (in.at(r, c) + in.at(r, c + 1) + in.at(r + 1, c) + in.at(r + 1, c + 1) + 2) / 4;
    };
    std::printf("From %d rows and %d columns to %d and %d\n", in.rows, in.cols, out.rows, out.cols);
    if (!warpwise::check_values("The result", out.pixels, average)) return 1;
  }
  std::printf("All three results are right.\n");
} catch (const warpwise::CudaError& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
