#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "exercise.hpp"
#include "testing/lesson.hpp"

namespace warpwise::testing {
namespace {

using Values = std::vector<float>;

constexpr int kLong = 1'100'003;  // More than 1,024 blocks of 1,024 threads.

std::string read_wrong_index(int actual, int expected, const Values& in) {
  if (in.empty()) return "An empty array has no largest element, which is reported as -1.";
  const bool is_inside = actual >= 0 && actual < std::ssize(in);
  if (is_inside && in[actual] == in[expected]) {
    return fmt::format(
        "in[{}] is {} and in[{}] is {}. They are equal, so the lower index must win. "
        "Compare the indices whenever two values are equal, at every level: the "
        "lower lane or block does not always hold the lower index.",
        expected, in[expected], actual, in[actual]);
  }
  const std::string fact =
      fmt::format("in[{}] is {}, and {}. ", expected, in[expected],
                  is_inside ? fmt::format("in[{}] is only {}", actual, in[actual])
                            : fmt::format("there is no in[{}]", actual));
  if (in[expected] < 0) {
    return fact +
           "Can a thread's starting value win? The identity must lose against every "
           "element, even in a tie with -INFINITY.";
  }
  return fact +
         "Does every element take part, and does its index in `in` stay with its value at "
         "every level? The number of a thread or block is not that index.";
}

Trial check_arg_max(const std::string& name, const Values& values) {
  const int n = static_cast<int>(values.size());
  const Input<float> in("in", Shape{1, n}, values);
  const Output<int> index("index", Shape{1, 1});
  Trial trial = run_trial(name, [&] { arg_max(in.data(), index.data(), n); });

  const float* first = values.data();
  const int expected = n > 0 ? std::max_element(first, first + n) - first : -1;
  const int actual = index.values()[0];
  if (is_poison(&actual, sizeof actual)) {
    fail(fmt::format("*index was never written; it should be {}.", expected));
  }
  if (actual != expected) {
    fail(fmt::format("*index is {} but should be {}.\n{}", actual, expected,
                     read_wrong_index(actual, expected, values)));
  }
  if (n > 1) expect_computed_by_kernels(trial);
  return trial;
}

// Fractions below 1, so that a value which passes through an int ties with all the others.
void check_peaks(int n, const std::vector<int>& places) {
  Values values = random_values(n, 0.125, 0.5);
  for (const int place : places) values[place] = 0.75;
  check_arg_max(fmt::format("n = {} and the maximum at {}", n, fmt::join(places, " and ")), values);
}

void check_one_peak() { check_peaks(1000, {613}); }

TEST(ArgMax, FindsTheMaximumAtAnyPlace) {
  check_peaks(10, {6});
  for (int place = 0; place < 1024; place += 33) check_peaks(1024, {place});  // Each lane and warp.
  check_one_peak();
}

TEST(ArgMax, TakesArraysOfAnyLength) {
  as_prerequisite(check_one_peak);
  for (const int n : vector_lengths()) check_peaks(n, {n - 1});
  check_arg_max("n = 0", {});
  check_peaks(kLong, {kLong - 1});
  constexpr int kLarge = (1 << 24) + 2;  // A float cannot hold its last index.
  if (gpu_has_room_for(kLarge * sizeof(float))) check_peaks(kLarge, {kLarge - 1});
}

TEST(ArgMax, TheLowestIndexWinsATie) {
  as_prerequisite(check_one_peak);
  check_arg_max("the example", {3, 9, -4, 7, 9, 1});
  for (const int place : {1, 31, 32, 255, 256, 1024}) check_peaks(3000, {place, 2 * place, 2900});
  // In a grid-stride loop, the first thread of the grid gets the later of these two.
  check_peaks(300'007, {5000, 1 << 18});
  check_arg_max("3000 equal elements", Values(3000, 2));
  check_arg_max("a negative and a positive zero", {-0.0f, 0.0f});
}

TEST(ArgMax, TakesNegativeAndInfiniteElements) {
  as_prerequisite(check_one_peak);
  for (const int n : {3, 1000}) {
    check_arg_max(fmt::format("{} negative elements", n), random_values(n, -9, -1));
    Values values(n, -INFINITY);
    values[n / 2] = std::numeric_limits<float>::lowest();
    check_arg_max("the lowest finite float among elements that are -INFINITY", values);
    values[n - 1] = INFINITY;
    check_arg_max("an element that is INFINITY", values);
    check_arg_max(fmt::format("{} elements that are all -INFINITY", n), Values(n, -INFINITY));
  }
}

TEST(ArgMax, SharesTheWorkAndWritesLittle) {
  require_simulator("count atomics");
  Values rising(kLong);
  std::iota(rising.begin(), rising.end(), 1.0f);
  const Trial trial = as_prerequisite(
      [&] { return check_arg_max(fmt::format("{} rising elements", kLong), rising); });
  expect_threads_at_least(trial, 4096, "Launch more blocks: 1,024 of 256 threads fill a card.");
  expect_threads_for_each_write(trial, 4,
                                "Find the best element of a whole block first, and let only one "
                                "of its threads write it.");
}

TEST(ArgMax, LeavesNothingAllocated) {
  as_prerequisite(check_one_peak);
  expect_no_leaks();
}

TEST(ArgMax, ThrowsIfALaunchIsRefused) {
  constexpr int kLength = 10'007;
  const Input<float> in("in", Shape{1, kLength});
  const Output<int> index("index", Shape{1, 1});
  expect_refused_launch_is_thrown([&] { arg_max(in.data(), index.data(), kLength); });
}

}  // namespace
}  // namespace warpwise::testing
