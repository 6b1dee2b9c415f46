// Draws the Mandelbrot set, and shows how unequal the work of its pixels is.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <numeric>
#include <vector>

#include "exercise.hpp"
#include "support/demo_checks.hpp"
#include "support/device_buffer.hpp"
#include "support/picture.hpp"

namespace {

constexpr int kLimit = 256;
constexpr MandelbrotView kWhole{-2.375F, 1.25F, 1.0F / 64, 240, 160};
constexpr MandelbrotView kDetail{-0.359375F, 1.0F, 1.0F / 512, 240, 160};

std::vector<int> counts_of(MandelbrotView view) {
  std::vector<int> counts(view.width * view.height);
  warpwise::DeviceBuffer<int> device_counts(counts.data(), counts.size());
  escape_counts(device_counts.data(), view, kLimit);
  device_counts.download(counts.data());
  return counts;
}

warpwise::Picture picture_of(const std::vector<int>& counts, MandelbrotView view) {
  std::vector<float> levels(counts.size());
  std::ranges::transform(counts, levels.begin(),
                         [](int count) { return 1 - std::log2(count) / std::log2(kLimit); });
  return warpwise::grey_picture(levels, view.width, view.height);
}

}  // namespace

int main() try {
  const std::vector<int> counts = counts_of(kWhole);
  warpwise::save_pictures("19b_mandelbrot.bmp",
                          {picture_of(counts, kWhole), picture_of(counts_of(kDetail), kDetail)});

  // The set has an area of about 1.51. A few points outside it reach the limit too.
  const double slow = std::ranges::count(counts, kLimit);
  if (!warpwise::check_value("The black area", slow * kWhole.step * kWhole.step, 1.53, 0.04)) {
    return 1;
  }
  std::printf("In the left picture, %.0f%% of the pixels reach the limit of %d iterations.\n",
              100 * slow / counts.size(), kLimit);
  std::printf("They need %.0f%% of all its iterations.\n",
              100 * slow * kLimit / std::accumulate(counts.begin(), counts.end(), 0.0));
} catch (const warpwise::CudaError& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
