// Equalises a picture that is much too dark, and saves both versions side by side.
#include <array>
#include <cstdio>
#include <numeric>
#include <vector>

#include "exercise.hpp"
#include "support/demo_checks.hpp"
#include "support/device_buffer.hpp"
#include "support/picture.hpp"

namespace {

using Pixels = std::vector<unsigned char>;

constexpr int kWidth = 240;
constexpr int kHeight = 160;
constexpr int kPixels = kWidth * kHeight;

warpwise::Picture to_picture(const Pixels& pixels) {
  std::vector<float> levels;
  for (const unsigned char pixel : pixels) levels.push_back(pixel / 255.0f);
  return warpwise::grey_picture(levels, kWidth, kHeight);
}

void print_shares(const char* name, const Pixels& pixels) {
  std::array<int, 4> counts{};
  for (const unsigned char pixel : pixels) ++counts[pixel / 64];
  std::printf("%-10s", name);
  for (const int count : counts) std::printf("%8.0f%%", 100.0 * count / kPixels);
  std::printf("\n");
}

}  // namespace

int main() try {
  Pixels in;
  for (const float level : warpwise::grey_levels(warpwise::rendered_scene(kWidth, kHeight))) {
    in.push_back(static_cast<unsigned char>(10 + 50 * level));
  }
  Pixels out(kPixels);
  const warpwise::DeviceBuffer<unsigned char> device_in(in.data(), kPixels);
  warpwise::DeviceBuffer<unsigned char> device_out(out.data(), kPixels);
  equalise_histogram(device_in.data(), device_out.data(), kPixels);
  device_out.download(out.data());

  std::printf("brightness     0-63   64-127  128-191  192-255\n");
  print_shares("before", in);
  print_shares("after", out);
  const bool saved = warpwise::save_pictures("14b_equalise.bmp", {to_picture(in), to_picture(out)});

  std::array<int, kBrightnesses> cumulative{};
  for (const unsigned char pixel : in) ++cumulative[pixel];
  std::partial_sum(cumulative.begin(), cumulative.end(), cumulative.begin());
  const auto expected = [&](std::size_t i) { return 255 * cumulative[in[i]] / kPixels; };
  return warpwise::check_values("The picture", out, expected) && saved ? 0 : 1;
} catch (const warpwise::CudaError& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
