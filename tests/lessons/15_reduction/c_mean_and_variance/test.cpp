#include <algorithm>
#include <bit>
#include <cmath>

#include "exercise.hpp"
#include "testing/lesson.hpp"

namespace warpwise::testing {
namespace {

using Values = std::vector<float>;

constexpr int kLong = 1'100'003;  // More than 1,024 blocks of 1,024 threads.

constexpr const char* kCheckTheParts =
    "Does every element count exactly once? When two parts are combined, their counts may differ, "
    "and the distance between their means adds to the variance. Multiply and divide counts as "
    "floats: in an int, a quotient is rounded down and a large product overflows.";

void expect_near(const Output<float>& result, double expected, double tolerance,
                 const char* advice) {
  const float actual = result.values()[0];
  if (std::abs(actual - expected) <= tolerance) return;
  if (is_poison(&actual, sizeof actual)) {
    fail(fmt::format("*{} was never written; it should be {:.7g}.", result.name(), expected));
  }
  if (std::isnan(actual)) {
    fail(
        fmt::format("*{} is NaN (not a number) but should be {:.7g}.\nIs 0 divided by 0, as when "
                    "n is 0 or two empty parts are combined? Or is something added to the NaN "
                    "that it held before the call?",
                    result.name(), expected));
  }
  fail(fmt::format("*{} is {:.7g} but should be {:.7g}, give or take {:.2g}.\n{}", result.name(),
                   actual, expected, tolerance, advice));
}

Trial check_statistics(const std::string& name, const Values& values,
                       const char* advice = kCheckTheParts) {
  const int n = static_cast<int>(values.size());
  const Input<float> in("in", Shape{1, n}, values);
  const Output<float> mean("mean", Shape{1, 1});
  const Output<float> variance("variance", Shape{1, 1});
  Trial trial =
      run_trial(name, [&] { mean_and_variance(in.data(), mean.data(), variance.data(), n); });

  double true_mean = 0;
  for (const double value : values) true_mean += value / n;
  double true_variance = 0;
  for (const double value : values) true_variance += (value - true_mean) * (value - true_mean) / n;
  // At this scale a rounding moves a mean by at most 6e-5 of it, so 1% leaves room for any order.
  const double scale = std::max(std::sqrt(true_variance), std::abs(true_mean) / 1000);
  expect_near(mean, true_mean, scale / 100, advice);
  if (n > 1 &&
      std::abs(variance.values()[0] * (n - 1.0) / n - true_variance) < 1e-5 * true_variance) {
    advice = "Divide the sum of the squared differences by n, not by n - 1.";
  }
  expect_near(variance, true_variance, scale * scale / 100, advice);
  if (n > 1) expect_computed_by_kernels(trial);
  return trial;
}

void check_example() { check_statistics("the example", {2, 4, 4, 4, 5, 5, 7, 9}); }

// Parts of a rising array have different means. The last element makes a third of the variance, so
// it shows if the end is left out.
Trial check_rising(int n) {
  Values values(n);
  for (int i = 0; i < n; ++i) values[i] = i + 1;
  values.back() += std::floor(n * std::sqrt(n / 24.0));
  return check_statistics(fmt::format("n = {}, rising to a large last element", n), values);
}

// Sectors, not bytes: a warp that also reads one element for all its lanes is not a second pass.
void expect_one_coalesced_pass(Trial trial) {
  std::uint64_t sectors = 0;
  for (report::Launch& launch : trial.launches) {
    std::erase_if(launch.sites, [](const auto& site) { return site.buffer != "in"; });
    for (const report::AccessSite& site : launch.sites) sectors += site.sectors;
  }
  expect_coalesced(trial, 1.5,
                   "In each iteration, neighbouring threads should take neighbouring elements.");
  const double passes = static_cast<double>(sectors) * 32 / (kLong * sizeof(float));
  if (passes <= 1.75) return;
  fail(fmt::format(
      "Kernels read `in` {:.2g} times; the goal is once.\nWhile a thread has an element "
      "in a register, it must collect what the variance needs as well as the mean.",
      passes));
}

TEST(MeanAndVariance, ComputesTheExample) { check_example(); }

TEST(MeanAndVariance, TakesArraysOfAnyLength) {
  as_prerequisite(check_example);
  for (const int n : vector_lengths()) check_rising(n);
  check_statistics("n = 0", {}, "Both results are 0 for an empty array.");
  check_rising(kLong);
}

// Each bit of the index makes 1/18 of the variance, so an error at any one level of a tree shows.
TEST(MeanAndVariance, CombinesLargeParts) {
  as_prerequisite([] { check_rising(1000); });
  Values values(1 << 18);
  for (unsigned i = 0; i < values.size(); ++i) values[i] = std::popcount(i);
  check_statistics(fmt::format("{} values from 0 to 18", values.size()), values);
}

TEST(MeanAndVariance, TakesSmallAndLargeNumbers) {
  as_prerequisite([] { check_rising(1000); });
  for (const double size : {1e-5, 1.0, 1e10}) {
    check_statistics(fmt::format("1000 values from {:g} to {:g}", -size, size / 2),
                     random_values(1000, -size, size / 2));
  }
}

TEST(MeanAndVariance, IsAccurateFarFromZero) {
  constexpr const char* kAdvice =
      "The elements are large and close together, and rounding has destroyed their differences. Do "
      "you subtract the square of the mean from the mean of the squares? Both are about 1,000,000 "
      "here, and a float holds only 7 digits. Work with differences from a mean, or in double.";
  as_prerequisite([] { check_rising(1000); });
  // One inaccurate result can be right by chance, so there are several.
  for (const int n : {100, 1000, 5003, 20'011, 100'003}) {
    check_statistics(fmt::format("{} values from 1011 to 1015", n), random_values(n, 1011, 1015),
                     kAdvice);
  }
  check_statistics("1000 values that are all 1013.3", Values(1000, 1013.3f), kAdvice);
}

TEST(MeanAndVariance, SharesOnePassAndWritesLittle) {
  require_simulator("count loads");
  const Trial trial = as_prerequisite([] { return check_rising(kLong); });
  expect_threads_at_least(trial, 4096, "Launch more blocks: 1,024 of 256 threads fill a card.");
  expect_one_coalesced_pass(trial);
  expect_threads_for_each_write(trial, 4,
                                "Combine the parts of a whole block first, and let only one of "
                                "its threads write the result.");
}

TEST(MeanAndVariance, LeavesNothingAllocated) {
  as_prerequisite(check_example);
  expect_no_leaks();
}

TEST(MeanAndVariance, ThrowsIfALaunchIsRefused) {
  constexpr int kLength = 10'007;
  const Input<float> in("in", Shape{1, kLength});
  const Output<float> mean("mean", Shape{1, 1});
  const Output<float> variance("variance", Shape{1, 1});
  expect_refused_launch_is_thrown(
      [&] { mean_and_variance(in.data(), mean.data(), variance.data(), kLength); });
}

}  // namespace
}  // namespace warpwise::testing
