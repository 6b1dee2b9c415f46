// The names of these tests, and their messages, give symptoms only: the learner finds the causes.
#include <algorithm>

#include "exercise.hpp"
#include "support/ceil_div.hpp"
#include "testing/lesson.hpp"

namespace warpwise::testing {
namespace {

using Pixels = std::vector<unsigned char>;

struct Range {
  int low;
  int high;
};

// No average within either range is 165, which is the mark of a byte that was never written.
constexpr Range kBright{170, 255};
constexpr Range kDark{0, 160};

Shape half_of(Shape shape) { return {ceil_div(shape.rows, 2), ceil_div(shape.cols, 2)}; }

// With `truncating`, each pixel is divided by 4 before the four are added.
Reference halved(const Pixels& in, Shape shape, bool truncating = false) {
  Reference out;
  for (int top = 0; top < shape.rows; top += 2) {
    for (int left = 0; left < shape.cols; left += 2) {
      int sum = 0;
      for (const int row : {top, std::min(top + 1, shape.rows - 1)}) {
        for (const int col : {left, std::min(left + 1, shape.cols - 1)}) {
          const int pixel = in[row * shape.cols + col];
          sum += truncating ? pixel - pixel % 4 : pixel;
        }
      }
      const int average = (sum + 2) / 4;
      out.push_back(average);
    }
  }
  return out;
}

Trial check_halving(Shape shape, Range range) {
  const std::vector<int> levels = random_integers(shape.size(), range.low, range.high);
  const Input<unsigned char> in("in", shape, Pixels(levels.begin(), levels.end()));
  const Output<unsigned char> out("out", half_of(shape));
  Trial trial = run_trial(fmt::format("an input of {}, whose pixels are from {} to {}",
                                      to_string(shape), range.low, range.high),
                          [&] { halve_image(in.data(), out.data(), shape.rows, shape.cols); });
  const Suspect truncated{
      "Each pixel was divided by 4 before the four were added, which loses the remainders. Add "
      "first, and round only once.",
      [&] { return halved(in.values(), shape, true); }};
  expect_values(out, halved(in.values(), shape), {truncated});
  expect_computed_by_kernels(trial);
  return trial;
}

void check_small_image() {
  for (const Range range : {kBright, kDark}) check_halving({8, 8}, range);
}

TEST(ThreeBugs, HalvesASmallImage) { check_small_image(); }

TEST(ThreeBugs, HalvesImagesOfManySizes) {
  as_prerequisite(check_small_image);
  std::vector<Shape> shapes = {{6, 16}, {16, 6}, {7, 7}, {12, 31}, {12, 33}, {33, 12}};
  for (const Shape shape : matrix_shapes()) shapes.push_back(shape);
  for (const Shape shape : shapes) {
    for (const Range range : {kBright, kDark}) check_halving(shape, range);
  }
  // More than 1,024 blocks of 16 x 16, so a launch with grid and block swapped is refused.
  for (const Shape shape : {Shape{2, 65'535}, Shape{65'535, 2}}) check_halving(shape, kBright);
}

TEST(ThreeBugs, DoesNothingWithAnEmptyImage) {
  for (const Shape shape : {Shape{0, 5}, Shape{5, 0}, Shape{0, 0}}) check_halving(shape, kDark);
}

TEST(ThreeBugs, SharesTheWorkAmongThreads) {
  const Trial trial = as_prerequisite([] { return check_halving({128, 128}, kDark); });
  expect_threads_at_least(trial, 512, "Keep a thread for each pixel of the result.");
}

TEST(ThreeBugs, ThrowsIfTheLaunchIsRefused) {
  const Shape shape{32, 32};
  const Input<unsigned char> in("in", shape, Pixels(shape.size()));
  const Output<unsigned char> out("out", half_of(shape));
  expect_refused_launch_is_thrown(
      [&] { halve_image(in.data(), out.data(), shape.rows, shape.cols); });
}

}  // namespace
}  // namespace warpwise::testing
