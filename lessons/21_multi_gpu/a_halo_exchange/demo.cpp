// Heat spreads from two hot spots in the middle strip into the other two strips.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <memory>
#include <span>
#include <vector>

#include "exercise.hpp"
#include "support/cuda_check.hpp"
#include "support/demo_checks.hpp"

namespace {

constexpr int kRows = 18;
constexpr int kCols = 56;
constexpr int kStrips = 3;
constexpr int kSteps = 25;

std::vector<float> after_one_step(const std::vector<float>& cells) {
  std::vector<float> after(cells.size());
  for (int i = 0; i < kRows * kCols; ++i) {
    const int row = i / kCols;
    const int col = i % kCols;
    after[i] =
        (cells[i] + (row > 0 ? cells[i - kCols] : 0) + (row < kRows - 1 ? cells[i + kCols] : 0) +
         (col > 0 ? cells[i - 1] : 0) + (col < kCols - 1 ? cells[i + 1] : 0)) /
        5;
  }
  return after;
}

}  // namespace

int main() try {
  int count = 0;
  CUDA_CHECK(cudaGetDeviceCount(&count));
  const int devices[kStrips] = {0, 1 % count, 2 % count};

  std::vector<float> expected(kRows * kCols);
  for (int row = 6; row < 12; ++row)
    std::fill_n(&expected[row * kCols + (row < 9 ? 8 : 32)], 16, 100);
  float* cells = nullptr;
  CUDA_CHECK(cudaMallocHost(&cells, expected.size() * sizeof(float)));
  const std::unique_ptr<float, decltype(&cudaFreeHost)> owner(cells, cudaFreeHost);
  std::ranges::copy(expected, cells);
  spread_heat({cells, kRows, kCols}, kSteps, devices, kStrips);

  std::printf("After %d steps. All the heat was in strip 1 at the start.\n", kSteps);
  for (int row = 0; row < kRows; ++row) {
    const int strip = row * kStrips / kRows;
    std::printf("strip %d, device %d  |", strip, devices[strip]);
    for (const float heat : std::span(cells + row * kCols, kCols)) {
      std::putchar(" .:-=+*#"[static_cast<int>(std::fmin(std::fmax(heat / 5 + 0.7, 0), 7))]);
    }
    std::printf("|\n");
  }
  for (int step = 0; step < kSteps; ++step) expected = after_one_step(expected);
  const std::vector<float> result(cells, cells + expected.size());
  return warpwise::check_values(
             "The plate", result, [&](int i) { return expected[i]; }, 0.01)
             ? 0
             : 1;
} catch (const warpwise::CudaError& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
