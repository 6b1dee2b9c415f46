#include <algorithm>
#include <array>

#include "exercise.hpp"
#include "testing/lesson.hpp"

namespace warpwise::testing {
namespace {

using Bytes = std::vector<unsigned char>;

// A formula for the grey value in whole numbers, so that it has no rounding error.
struct Formula {
  std::array<int, 3> weights = {299, 587, 114};
  int divisor = 1000;
  int pixel_step = 3;
  int channel_step = 1;

  int weighted_sum(const unsigned char* pixel) const {
    return weights[0] * pixel[0] + weights[1] * pixel[channel_step] +
           weights[2] * pixel[2 * channel_step];
  }
};

// No result ends in exactly .5, where the contract allows two values. Every other result is at
// least 0.001 from a half, and the rounding error of a float calculation is below 0.0002.
Bytes random_image(Shape shape) {
  const std::vector<int> values = random_integers(3 * shape.size(), 0, 255);
  Bytes rgb(values.begin(), values.end());
  if (shape.size() > 2) {
    std::fill_n(rgb.begin() + 3, 3, 255);  // White and black give the ends of the range.
    std::fill_n(rgb.begin() + 6, 3, 0);
  }
  const Formula right;
  for (std::size_t i = 0; i < rgb.size(); i += 3) {
    if (right.weighted_sum(&rgb[i]) % 1000 == 500) rgb[i] ^= 1;
  }
  return rgb;
}

Bytes converted(const Bytes& rgb, const Formula& formula) {
  Bytes grey(rgb.size() / 3);
  const int half = formula.divisor / 2;
  for (std::size_t i = 0; i < grey.size(); ++i) {
    grey[i] = (formula.weighted_sum(&rgb[i * formula.pixel_step]) + half) / formula.divisor;
  }
  return grey;
}

std::vector<Suspect> suspects(const Bytes& rgb) {
  std::vector<Suspect> all;
  // Each mistake may come together with a lack of rounding, so a value may be off by 1.
  const auto add = [&](const char* explanation, const Formula& formula) {
    all.push_back({explanation, [&rgb, formula] {
                     Reference result = exactly(converted(rgb, formula));
                     result.tolerances.assign(result.values.size(), 1);
                     return result;
                   }});
  };
  add("No value is off by more than 1, so check the weights and the rounding. A conversion to "
      "unsigned char drops the fraction: add 0.5f once, to the whole sum, before you convert it.",
      {});
  add("Red and blue have changed places. The first channel of a pixel is red.",
      {.weights = {114, 587, 299}});
  add("This is the plain average of the channels. Each channel has its own weight.",
      {.weights = {1, 1, 1}, .divisor = 3});
  add("The channels are read from the wrong place. Each pixel has three elements in rgb, so those "
      "of pixel p begin at 3 * p.",
      {.pixel_step = 1});
  add("rgb is read as if all the red values came first. The channels are interleaved: those of "
      "pixel p begin at 3 * p.",
      {.pixel_step = 1, .channel_step = static_cast<int>(rgb.size() / 3)});
  return all;
}

Trial check_conversion(Shape shape) {
  const Input<unsigned char> rgb("rgb", {shape.rows, 3 * shape.cols}, random_image(shape));
  const Bytes expected = converted(rgb.values(), {});
  // Every byte is a possible result, so "never written" is marked by one far from the right value.
  Bytes marks = expected;
  for (unsigned char& mark : marks) mark ^= 128;
  const Output<unsigned char> grey("grey", shape, marks);
  Trial trial = run_trial(to_string(shape), [&] {
    colour_to_greyscale(rgb.data(), grey.data(), shape.rows, shape.cols);
  });

  const Bytes result = grey.values();
  if (result != expected) {
    std::vector<char> written(result.size());
    for (std::size_t i = 0; i < result.size(); ++i) written[i] = result[i] != marks[i];
    expect_values({"grey", shape, {result.begin(), result.end()}, written}, exactly(expected),
                  suspects(rgb.values()));
  }
  expect_computed_by_kernels(trial);
  return trial;
}

TEST(Greyscale, ConvertsSmallImages) {
  for (const Shape shape : {Shape{3, 5}, Shape{5, 3}, Shape{16, 16}}) check_conversion(shape);
}

TEST(Greyscale, ConvertsWideTallAndRaggedImages) {
  as_prerequisite([] { check_conversion({3, 5}); });
  check_conversion({20, 40});
  for (const Shape shape : matrix_shapes()) check_conversion(shape);
  check_conversion({8, 32'801});  // Its grid is too large to be a block, if the two are swapped.
}

TEST(Greyscale, DoesNothingWithAnEmptyImage) {
  for (const Shape shape : {Shape{0, 5}, Shape{5, 0}, Shape{0, 0}}) check_conversion(shape);
}

TEST(Greyscale, SharesTheWorkAmongThreads) {
  const Trial trial = as_prerequisite([] { return check_conversion({64, 96}); });
  expect_threads_at_least(trial, 512, "Give each pixel a thread of its own, in one launch.");
  note_blocks_smaller_than_a_warp(trial, "Use blocks of 16 x 16 threads, for example.");
}

TEST(Greyscale, ThrowsIfTheLaunchIsRefused) {
  const Shape shape{16, 16};
  const Input<unsigned char> rgb("rgb", {shape.rows, 3 * shape.cols}, random_image(shape));
  const Output<unsigned char> grey("grey", shape);
  expect_refused_launch_is_thrown(
      [&] { colour_to_greyscale(rgb.data(), grey.data(), shape.rows, shape.cols); });
}

}  // namespace
}  // namespace warpwise::testing
