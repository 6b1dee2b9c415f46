#include <numbers>

#include "exercise.hpp"
#include "rotation.hpp"
#include "testing/lesson.hpp"

namespace warpwise::testing {
namespace {

constexpr float kPi = std::numbers::pi_v<float>;

std::vector<Suspect> usual_mistakes(const std::vector<float>& pixels, Shape shape, float angle) {
  const auto suspect = [&](const char* explanation, const Rotation& method) {
    return Suspect{explanation, [=, &pixels] { return rotated(pixels, shape, angle, method); }};
  };
  const char* const continued =
      "Outside the source, its edge is continued. Choose the address mode that gives 0, for both x "
      "and y.";
  const char* const cut =
      "The edges are cut off sharply. A point less than half a pixel outside the source is still "
      "a blend of its edge and 0. Fetch at every point, and let the address mode supply the zeros.";
  return {
      suspect("The image has turned the wrong way. A thread needs the point that its pixel comes "
              "from, so it must rotate by the opposite angle.",
              {.angle_factor = -1}),
      suspect("The angle is treated as degrees, but it is already in radians.",
              {.angle_factor = kPi / 180}),
      suspect("The image turns about its top left corner. Subtract the middle before the rotation, "
              "and add it again afterwards.",
              {.pivot = Pivot::corner}),
      suspect("The middle is rounded down. width / 2 is a division of integers; divide by 2.0F.",
              {.pivot = Pivot::rounded_down}),
      suspect("The half pixel is missing. Start from the pixel's centre, at its column and row "
              "plus 0.5.",
              {.before = 0}),
      suspect("The half pixel is added after the rotation. Add it first, so that the pixel's "
              "centre is rotated.",
              {.before = 0, .after = 0.5}),
      suspect(
          "Every fetch is half a texel too far left and up. The texture unit subtracts 0.5 itself.",
          {.after = -0.5}),
      suspect(
          "The half pixel is added twice. Add it before the rotation, and not again afterwards.",
          {.after = 0.5}),
      suspect("Each value is a copy of the nearest texel, not a blend. Set the filter mode.",
              {.blends = false}),
      suspect(continued, {.clamps_x = true, .clamps_y = true}),
      suspect(continued, {.clamps_y = true}),
      suspect(cut, {.cuts_edges = true}),
      suspect(cut, {.clamps_x = true, .clamps_y = true, .cuts_edges = true}),
  };
}

Trial check_rotation(Shape shape, float angle) {
  const Input<float> source("source", shape, random_values(shape.size(), 0, 1), Memory::host);
  const Output<float> target("target", shape, Memory::host);
  Trial trial = run_trial(
      fmt::format("width = {}, height = {} and angle = {}", shape.cols, shape.rows, angle),
      [&] { rotate_by_angle(source.data(), target.data(), shape.cols, shape.rows, angle); });
  expect_values(target, rotated(source.values(), shape, angle),
                usual_mistakes(source.values(), shape, angle));
  expect_computed_by_kernels(trial, 0, target.bytes());
  return trial;
}

Trial require_rotation(Shape shape = {5, 7}) {
  return as_prerequisite([=] { return check_rotation(shape, 0.5F); });
}

// Both sides are odd, so that the middle is not at a whole number.
TEST(RotateAnyAngle, RotatesASmallImage) { check_rotation({5, 7}, 0.5F); }

TEST(RotateAnyAngle, RotatesByAnyAngle) {
  require_rotation();
  for (const float angle :
       {0.0F, kPi / 2, kPi, -kPi / 2, 0.01F, -0.7F, 2.0F, 4.0F, 7.0F, -100.0F}) {
    check_rotation({8, 13}, angle);
  }
}

TEST(RotateAnyAngle, RotatesImagesOfAnySize) {
  require_rotation();
  const Shape shapes[] = {{1, 1}, {16, 16}, {15, 17}, {33, 31}, {7, 101}, {101, 7}, {64, 96}};
  for (const Shape shape : shapes) check_rotation(shape, 1.0F);
  // At a larger angle, nearly all of such a thin image would leave the frame.
  check_rotation({2, 16'384}, 0.0001F);
  check_rotation({16'384, 1}, -0.0001F);
  check_rotation({515, 521}, 0.3F);  // Over 1,024 blocks.
  if (gpu_has_room_for(std::size_t{64} << 20)) check_rotation({1'081, 1'919}, -2.5F);
}

TEST(RotateAnyAngle, CopesWithEmptyImages) {
  require_rotation();
  check_rotation({0, 4}, 0.5F);
  check_rotation({4, 0}, 0.5F);
}

TEST(RotateAnyAngle, ManyThreadsReadThroughATexture) {
  const Shape shape{64, 96};
  const Trial trial = require_rotation(shape);
  // Half, because a pixel that comes from far outside the source needs no fetch.
  expect_at_least(trial, &report::Counters::texture_fetches, shape.size() / 2, "texture fetches",
                  "Put the source in a CUDA array, and read it with tex2D.");
  expect_threads_at_least(trial, 256, "Give each pixel of the target a thread of its own.");
}

TEST(RotateAnyAngle, FreesWhatItAllocates) {
  require_rotation();
  expect_no_leaks();
}

TEST(RotateAnyAngle, ThrowsIfTheLaunchOrTheKernelFails) {
  const Input<float> source("source", {5, 7}, random_values(35, 0, 1), Memory::host);
  const Output<float> target("target", {5, 7}, Memory::host);
  const auto call = [&] { rotate_by_angle(source.data(), target.data(), 7, 5, 0.5F); };
  expect_refused_launch_is_thrown(call);
  expect_failed_kernel_is_thrown(call);
}

}  // namespace
}  // namespace warpwise::testing
