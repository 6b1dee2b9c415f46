// Builds the summed-area table of a picture, and makes two box blurs from it.
#include <algorithm>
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

// The sum of the rows from `top` to `bottom` and the columns from `left` to `right`.
unsigned rectangle_sum(const std::vector<unsigned>& table, int top, int bottom, int left,
                       int right) {
  const auto at = [&](int row, int col) {
    return row < 0 || col < 0 ? 0 : table[row * kCols + col];
  };
  return at(bottom, right) - at(top - 1, right) - at(bottom, left - 1) + at(top - 1, left - 1);
}

Picture box_blur(const std::vector<unsigned>& table, int radius) {
  std::vector<float> means;
  for (int row = 0; row < kRows; ++row) {
    for (int col = 0; col < kCols; ++col) {
      const int top = std::max(row - radius, 0);
      const int bottom = std::min(row + radius, kRows - 1);
      const int left = std::max(col - radius, 0);
      const int right = std::min(col + radius, kCols - 1);
      const int pixels = (bottom - top + 1) * (right - left + 1);
      means.push_back(rectangle_sum(table, top, bottom, left, right) / (255.0f * pixels));
    }
  }
  return grey_picture(means, kCols, kRows);
}

}  // namespace

int main() try {
  const std::vector<float> levels = grey_levels(rendered_scene(kCols, kRows));
  std::vector<unsigned char> image(levels.size());
  std::ranges::transform(levels, image.begin(), [](float level) { return 255 * level; });

  std::vector<unsigned> table(image.size());
  const DeviceBuffer<unsigned char> device_image(image.data(), image.size());
  DeviceBuffer<unsigned> device_table(table.data(), table.size());
  summed_area_table(device_image.data(), device_table.data(), kRows, kCols);
  device_table.download(table.data());
  save_pictures("16b_summed_area_table.bmp",
                {grey_picture(levels, kCols, kRows), box_blur(table, 2), box_blur(table, 12)});

  std::vector<unsigned> on_cpu(image.size());
  for (int row = 0; row < kRows; ++row) {
    unsigned row_sum = 0;
    for (int i = row * kCols; i < (row + 1) * kCols; ++i) {
      row_sum += image[i];
      on_cpu[i] = row_sum + (row > 0 ? on_cpu[i - kCols] : 0);
    }
  }
  if (!check_values("The table", table, [&](int i) { return on_cpu[i]; })) return 1;
  std::printf("The table is right. Its last entry, the sum of all pixels, is %u.\n", table.back());
  return 0;
} catch (const CudaError& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
