// Rotates a picture by 30 degrees, once and twelve times.
#include <cmath>
#include <cstdio>
#include <numbers>
#include <vector>

#include "exercise.hpp"
#include "support/cuda_check.hpp"
#include "support/demo_checks.hpp"
#include "support/picture.hpp"

namespace {

constexpr int kWidth = 240;
constexpr int kHeight = 160;
constexpr int kTurns = 12;
constexpr float kAngle = 2 * std::numbers::pi / kTurns;

std::vector<float> rotated(const std::vector<float>& source) {
  std::vector<float> target(source.size(), NAN);
  rotate_by_angle(source.data(), target.data(), kWidth, kHeight, kAngle);
  return target;
}

double expected_pixel(const std::vector<float>& source, int col, int row) {
  const double u = col + 0.5 - kWidth / 2.0;
  const double v = row + 0.5 - kHeight / 2.0;
  const double x = kWidth / 2.0 + u * std::cos(kAngle) + v * std::sin(kAngle) - 0.5;
  const double y = kHeight / 2.0 - u * std::sin(kAngle) + v * std::cos(kAngle) - 0.5;
  double value = 0;
  for (const double j : {std::floor(y), std::floor(y) + 1}) {
    for (const double i : {std::floor(x), std::floor(x) + 1}) {
      if (i < 0 || i >= kWidth || j < 0 || j >= kHeight) continue;
      value += (1 - std::abs(x - i)) * (1 - std::abs(y - j)) * source[j * kWidth + i];
    }
  }
  return value;
}

}  // namespace

int main() try {
  using namespace warpwise;
  const std::vector<float> source = grey_levels(rendered_scene(kWidth, kHeight));
  const std::vector<float> once = rotated(source);
  std::vector<float> full_turn = once;
  for (int turn = 1; turn < kTurns; ++turn) full_turn = rotated(full_turn);

  std::printf("From the left: the source, one rotation by 30 degrees, and twelve of them.\n");
  save_pictures("12a_rotate_any_angle.bmp",
                {grey_picture(source, kWidth, kHeight), grey_picture(once, kWidth, kHeight),
                 grey_picture(full_turn, kWidth, kHeight)});
  const auto expected = [&](int i) { return expected_pixel(source, i % kWidth, i / kWidth); };
  const double tolerance = 3.0 / 256 + 1e-6 * (kWidth + kHeight);
  return check_values("The rotated picture", once, expected, tolerance) ? 0 : 1;
} catch (const warpwise::CudaError& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
