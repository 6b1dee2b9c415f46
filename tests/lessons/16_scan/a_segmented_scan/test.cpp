#include <algorithm>

#include "exercise.hpp"
#include "testing/lesson.hpp"

namespace warpwise::testing {
namespace {

// Each segment's sums are whole multiples of a power of two, and at most 2^24 times that unit. A
// float holds them exactly, so the result cannot depend on how the additions are grouped.
struct Segments {
  std::string name;
  std::vector<float> values;
  std::vector<int> flags;
};

Segments one_segment(int n) {
  const std::vector<int> digits = random_integers(n, 1, 9);
  return {fmt::format("n = {} and no flag set", n),
          {digits.begin(), digits.end()},
          std::vector<int>(n)};
}

Segments random_segments(int n, int length) {
  Segments segments = one_segment(n);
  segments.name = fmt::format("n = {} and segments of about {} elements", n, length);
  segments.flags = random_integers(n, 1, length);
  for (int& flag : segments.flags) flag = flag == 1;
  return segments;
}

Segments equal_segments(int n, int length) {
  Segments segments = one_segment(n);
  segments.name = fmt::format("n = {} and segments of length {}", n, length);
  for (int i = 0; i < n; i += length) segments.flags[i] = 1;
  return segments;
}

// Where the values are positive, a wrong total shows which elements went into it.
std::string explain(const Segments& segments, int wrong, double total) {
  int first = wrong;
  while (first > 0 && segments.flags[first] == 0) --first;
  const std::string fact = fmt::format("Its segment begins at index {}", first);
  double sum = 0;
  for (int i = wrong; i >= first; --i) {
    sum += segments.values[i];
    if (sum != total) continue;
    return fmt::format(
        "{}, but this total begins at index {}. A segment may continue through any "
        "number of warps and blocks, and each needs the total that came before it.",
        fact, i);
  }
  if (total < sum) return fact + ", and part of it is missing from this total.";
  return fact +
         ", and this total is too large. Add an earlier value or an offset only if there is "
         "no flag anywhere in between. So at every level, combine the flags as well as the sums.";
}

Trial check_scan(const Segments& segments, const std::string& cause = "",
                 bool reverses_blocks = false) {
  const int n = static_cast<int>(segments.values.size());
  const Input<float> in("in", {1, n}, segments.values);
  const Input<int> flags("flags", {1, n}, segments.flags);
  const Output<float> out("out", {1, n});
  const auto call = [&] { segmented_scan(in.data(), flags.data(), out.data(), n); };
  Trial trial = reverses_blocks ? run_trial_with_blocks_reversed(segments.name, call)
                                : run_trial(segments.name, call);

  std::vector<float> totals = segments.values;
  for (int i = 1; i < n; ++i) totals[i] += segments.flags[i] == 0 ? totals[i - 1] : 0;
  const std::vector<float> result = out.values();
  const int wrong = std::ranges::mismatch(result, totals).in1 - result.begin();
  if (wrong < n) {
    // This suspect fits any result that is made of numbers.
    const Suspect any{cause.empty() ? explain(segments, wrong, result[wrong]) : cause,
                      [&] { return exactly(result); }};
    expect_values(out, exactly(totals), {any});
  }
  expect_computed_by_kernels(trial, in.bytes(), out.bytes());
  return trial;
}

void check_long_segments() {
  for (const int n : {33, 256, 257, 1025, 10'007}) check_scan(one_segment(n));
  for (const int length : {5, 100, 1000}) {
    for (const int n : {255, 1023, 10'007}) check_scan(random_segments(n, length));
  }
  for (const int length : {1, 32, 255, 256, 1024}) check_scan(equal_segments(3001, length));
}

// The short array comes first, because an answer with too many loads is slow on a long one.
void check_work() {
  for (const int n : {10'007, 65'536}) {
    for (const Segments& segments : {one_segment(n), random_segments(n, 5)}) {
      const Trial trial = as_prerequisite([&] { return check_scan(segments); });
      expect_global_loads_at_most(
          trial, 64 * n,
          "Read each element only a few times: scan within blocks, and give each block an offset.");
      for (const report::Span& span : trial.timeline) {
        if (span.activity != report::Activity::download) continue;
        fail("This copy goes to the host. Scan the blocks' totals in kernels too.",
             {span.location});
      }
      if (n < 65'536) continue;
      const char* advice = "Divide the array into parts of equal length, wherever the flags are.";
      expect_threads_at_least(trial, 512, advice);
      if (std::ranges::all_of(trial.launches,
                              [](const auto& one) { return volume(one.grid) == 1; })) {
        fail(fmt::format("Every launch has only one block.\n{}", advice));
      }
    }
  }
}

TEST(SegmentedScan, ScansShortArrays) {
  check_scan({"the page's example", {3, 1, 4, 1, 5, 9, 2, 6}, {1, 0, 0, 1, 1, 0, 0, 0}});
  for (const int n : {1, 2, 17, 32}) check_scan(random_segments(n, 5));
}

TEST(SegmentedScan, ContinuesSegmentsAcrossWarpsAndBlocks) {
  as_prerequisite([] { check_scan(equal_segments(32, 5)); });
  check_long_segments();
  if (on_simulator()) check_scan(one_segment(10'007), "", /*reverses_blocks=*/true);
}

TEST(SegmentedScan, KeepsSmallSegmentsBesideLargeOnes) {
  constexpr int kLength = 300;
  Segments segments = equal_segments(3001, kLength);
  as_prerequisite([&] { check_scan(segments); });
  segments.name = "segments of large negative values between segments of small fractions";
  for (int i = 0; i < 3001; ++i) segments.values[i] *= i / kLength % 2 == 0 ? -0x1p20f : 0x1p-10f;
  check_scan(segments,
             "The same segments were right with small whole numbers. Keep the sums in floats, "
             "and never add across a flag: subtracting afterwards cannot undo the rounding.");
}

TEST(SegmentedScan, DoesNothingWithAnEmptyArray) { check_scan(one_segment(0)); }

TEST(SegmentedScan, SharesTheWorkWhereverTheFlagsAre) {
  require_simulator("count loads and threads");
  check_work();
  expect_no_leaks();
}

TEST(SegmentedScan, ScansMoreTotalsThanABlockHolds) {
  as_prerequisite([] { check_scan(random_segments(10'007, 1000)); });
  if (on_simulator()) as_prerequisite(check_work);
  // The first outgrows two levels of blocks of 256, and the second of any size.
  check_scan(equal_segments(70'001, 30'000));
  check_scan(equal_segments(1025 * 1024 + 1, 400'000));
}

TEST(SegmentedScan, ThrowsIfALaunchIsRefused) {
  constexpr int kLength = 10'007;
  const Input<float> in("in", {1, kLength});
  const Input<int> flags("flags", {1, kLength}, equal_segments(kLength, 5).flags);
  const Output<float> out("out", {1, kLength});
  expect_refused_launch_is_thrown(
      [&] { segmented_scan(in.data(), flags.data(), out.data(), kLength); });
}

}  // namespace
}  // namespace warpwise::testing
