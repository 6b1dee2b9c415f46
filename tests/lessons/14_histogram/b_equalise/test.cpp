#include <algorithm>
#include <array>

#include "exercise.hpp"
#include "testing/lesson.hpp"

namespace warpwise::testing {
namespace {

using report::Counters;
using Pixels = std::vector<unsigned char>;

// Long enough that a fixed grid of 16 blocks for each of 132 multiprocessors meets the goal.
constexpr int kLong = 1'100'003;

Pixels random_pixels(int n, int darkest = 0, int brightest = 255) {
  const std::vector<int> values = random_integers(n, darkest, brightest);
  return {values.begin(), values.end()};
}

// Each pixel becomes `formula(pixels that are darker, pixels that are at most as bright)`.
template <typename Formula>
Pixels mapped(const Pixels& pixels, Formula formula) {
  std::array<int, kBrightnesses> table{};
  for (const unsigned char pixel : pixels) ++table[pixel];
  int darker = 0;
  for (int& entry : table) {
    const int cumulative = darker + entry;
    entry = entry > 0 ? formula(darker, cumulative) : 0;
    darker = cumulative;
  }
  Pixels result = pixels;
  for (unsigned char& pixel : result) pixel = table[pixel];
  return result;
}

void expect_pixels(const Output<unsigned char>& out, const Pixels& in) {
  const int n = static_cast<int>(in.size());
  const Pixels expected = mapped(in, [n](int, int count) { return 255 * count / n; });
  const Pixels actual = out.values();
  if (actual == expected) return;

  // A byte's poison is also a brightness, so it means "never written" only where it is wrong.
  Observed observed{"out", out.shape(), {actual.begin(), actual.end()}, {}, {}};
  for (int i = 0; i < n; ++i) {
    observed.written.push_back(actual[i] == expected[i] || !is_poison(&actual[i], 1));
  }
  const auto gives = [&](auto formula) {
    return [&in, formula] { return exactly(mapped(in, formula)); };
  };
  const auto within = [&](double tolerance) {
    return [&expected, n, tolerance] {
      return Reference{exactly(expected).values, std::vector<double>(n, tolerance)};
    };
  };
  std::vector<Suspect> suspects = {
      {"The cumulative count of a brightness must include the pixels of that brightness itself.",
       gives([n](int darker, int) { return 255 * darker / n; })},
      {"You use the count of one brightness. The formula needs the sum of the counts up to it.",
       gives([n](int darker, int count) { return 255 * (count - darker) / n; })},
      {"The integer division by n gives 0 or 1. Multiply by 255 first, and divide afterwards.",
       gives([n](int, int count) { return count / n * 255; })},
      {"No pixel is off by more than 1. Compute 255 * count / n in integers, which rounds down, "
       "and check that every pixel is counted exactly once.",
       within(1)}};
  // Unwritten pixels are left to the general readings, which know the edges of a grid.
  if (std::ranges::count(observed.written, 0) <= n / 64) {
    suspects.push_back(
        {"Is every pixel counted exactly once, in bins that start at 0? Have all "
         "blocks finished counting before a bin is used? Only the end of a kernel "
         "ensures that. Is the formula 255 * count / n?",
         [&] { return exactly(actual); }});
  }
  expect_values(observed, exactly(expected), suspects);
}

Trial check_picture(const std::string& name, const Pixels& pixels) {
  const int n = static_cast<int>(pixels.size());
  const Input<unsigned char> in("in", Shape{1, n}, pixels);
  const Output<unsigned char> out("out", Shape{1, n});
  Trial trial = run_trial(name, [&] { equalise_histogram(in.data(), out.data(), n); });
  expect_pixels(out, pixels);
  expect_computed_by_kernels(trial);
  for (const report::Span& span : trial.timeline) {
    if (span.activity != report::Activity::download) continue;
    fail(
        "This call copies data to the host, but kernels must do all the work.\nA small kernel "
        "can turn the counts into new brightnesses.",
        {span.location});
  }
  return trial;
}

Trial check_random(int n) {
  return check_picture(fmt::format("{} random pixel{}", n, n == 1 ? "" : "s"), random_pixels(n));
}

void check_example() { check_picture("the example", {51, 50, 53, 51, 60, 50, 51, 53}); }

// Each launch that goes over the picture must be parallel; the one that builds a table need not.
void expect_parallel_passes(const Trial& trial) {
  for (report::Launch launch : trial.launches) {
    std::erase_if(launch.sites,
                  [](const auto& site) { return site.buffer != "in" && site.buffer != "out"; });
    std::uint64_t bytes = 0;
    for (const report::AccessSite& site : launch.sites) bytes += site.bytes;
    if (bytes < kLong / 4) continue;
    report::Report pass;
    pass.launches = {launch};
    expect_threads_at_least(pass, 2048, "Divide the pixels among more blocks.");
    // 32 bytes touch two sectors if a slice starts in the middle of one.
    expect_coalesced(pass, 2.5, "Let neighbouring threads take neighbouring pixels.");
  }
}

TEST(Equalise, EqualisesTheExample) { check_example(); }

TEST(Equalise, TakesAnyNumberOfPixels) {
  as_prerequisite(check_example);
  for (const int n : vector_lengths()) check_random(n);
  check_picture("n = 0", {});
  constexpr int kLargest = 1 << 23;
  if (gpu_has_room_for(2 * kLargest)) check_random(kLargest);
}

TEST(Equalise, EqualisesUnevenPictures) {
  constexpr int kLength = 70'001;  // Too many for a counter of 16 bits.
  as_prerequisite(check_example);
  check_picture("a dark picture", random_pixels(kLength, 0, 40));
  check_picture("a white picture", Pixels(kLength, 255));
  // The histogram of one part is unlike that of the whole, and every quotient is a whole number.
  Pixels ramp(255 * 257);
  for (std::size_t i = 0; i < ramp.size(); ++i) ramp[i] = i / 257;
  check_picture("a picture that brightens from start to end", ramp);
  // The quotient of the black pixels is 254 - 1 / n, which a float rounds up to 254.
  Pixels nearly_black(382'499, 0);
  std::fill(nearly_black.begin() + 380'999, nearly_black.end(), 255);
  check_picture("380999 black pixels and 1500 white ones", nearly_black);
}

TEST(Equalise, SharesALargePictureWithFewGlobalAtomics) {
  require_simulator("count atomics");
  as_prerequisite(check_example);
  const Trial trial = check_random(kLong);
  expect_at_most(trial, &Counters::global_atomics, kLong / 2, "atomics on global memory",
                 "Let each block count thousands of pixels in shared memory, and merge once.");
  expect_parallel_passes(trial);
  const std::uint64_t loaded =
      total(trial, &Counters::global_load_bytes) + total(trial, &Counters::shared_load_bytes);
  if (loaded / kLong > 128) {
    note(
        fmt::format("Your kernels load {} bytes for each pixel. There are only 256 different "
                    "results, so compute them once, and let each pixel look its result up.",
                    loaded / kLong));
  }
}

TEST(Equalise, LeavesNothingAllocated) {
  as_prerequisite(check_example);
  expect_no_leaks();
}

TEST(Equalise, ThrowsIfALaunchIsRefused) {
  constexpr int kLength = 1000;
  const Input<unsigned char> in("in", Shape{1, kLength}, random_pixels(kLength));
  const Output<unsigned char> out("out", Shape{1, kLength});
  expect_refused_launch_is_thrown([&] { equalise_histogram(in.data(), out.data(), kLength); });
}

}  // namespace
}  // namespace warpwise::testing
