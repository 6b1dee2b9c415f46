#include <algorithm>
#include <cmath>

#include "exercise.hpp"
#include "testing/lesson.hpp"

namespace warpwise::testing {
namespace {

using Values = std::vector<float>;

// What *result holds before the call. Unlike poison, it is still readable after an addition.
constexpr float kOldResult = 1'000'000;
constexpr int kLong = 1'100'003;  // More than 1,024 blocks of 1,024 threads.

// A dot product of two such vectors is at most 2^24, so every order gives exactly the same float.
// None is 0, so one lost element among millions shows.
Values whole_numbers(int n) {
  const int largest = std::min(99, static_cast<int>(std::sqrt((1 << 24) / std::max(n, 1))));
  const std::vector<int> numbers = random_integers(n, 1, largest);
  return {numbers.begin(), numbers.end()};
}

std::string read_wrong_result(double result, double expected, const Values& a, const Values& b) {
  if (result == kOldResult) {
    return "Nothing was stored: that is what it held before the call. Even for n = 0, it must be "
           "set.";
  }
  if (result == kOldResult + expected) {
    return fmt::format(
        "It still includes the {} that it held before the call. Set it to 0 before "
        "the kernel adds to it.",
        kOldResult);
  }
  double sum = 0;
  for (std::size_t count = 1; count < a.size(); ++count) {
    sum += static_cast<double>(a[count - 1]) * b[count - 1];
    if (sum != result || count % 16 != 0) continue;
    return fmt::format(
        "That is the sum of the first {} products only. Is the total of every warp "
        "and every block added, and does each thread continue until it reaches n?",
        count);
  }
  return "Is every product added exactly once, in a float? Multiply only the elements of a and b, "
         "not partial sums. After a tree or shuffles, only the first thread has the total.";
}

// `operations` is the number of roundings to allow for: 0 if no sum needs rounding.
Trial check_dot(const std::string& name, const Input<float>& a, const Input<float>& b,
                int operations = 0) {
  const int n = a.shape().cols;
  const Output<float> result("result", Shape{1, 1}, {kOldResult});
  Trial trial = run_trial(name, [&] { vector_dot(a.data(), b.data(), result.data(), n); });

  double expected = 0;
  double magnitude = 0;
  for (int i = 0; i < n; ++i) {
    const double product = static_cast<double>(a.values()[i]) * b.values()[i];
    expected += product;
    magnitude += std::abs(product);
  }
  const double actual = result.values()[0];
  if (!(std::abs(actual - expected) <= rounding_bound(operations, magnitude))) {
    fail(fmt::format("*result is {:.8g} but should be {:.8g}.\n{}", actual, expected,
                     read_wrong_result(actual, expected, a.values(), b.values())));
  }
  if (n > 0) expect_computed_by_kernels(trial);
  return trial;
}

Trial check_length(int n) {
  return check_dot(fmt::format("n = {}", n), {"a", Shape{1, n}, whole_numbers(n)},
                   {"b", Shape{1, n}, whole_numbers(n)});
}

void check_example() {
  check_dot("the example", {"a", Shape{1, 5}, {1, 2, -3, 0.5, 4}},
            {"b", Shape{1, 5}, {5, -1, -2, 6, 0.25}});
}

TEST(DotProduct, ComputesTheExample) { check_example(); }

TEST(DotProduct, TakesVectorsOfAnyLength) {
  as_prerequisite(check_example);
  for (const int n : vector_lengths()) check_length(n);
  check_length(0);
  check_length(kLong);
}

TEST(DotProduct, TakesFractionsAndTheSameVectorTwice) {
  constexpr int kLength = 300;
  as_prerequisite([] { check_length(kLength); });
  const Input<float> a("a", Shape{1, kLength});
  check_dot("a and b the same array", a, a, kLength);
  check_dot("values between -1 and 2", a, {"b", Shape{1, kLength}}, kLength);
}

TEST(DotProduct, SharesTheWorkAndWritesLittle) {
  require_simulator("count atomics");
  Trial trial = as_prerequisite([] { return check_length(kLong); });
  expect_threads_at_least(trial, 4096, "Launch more blocks: 1,024 of 256 threads fill a card.");
  expect_threads_for_each_write(trial, 4,
                                "Keep the products in registers. Add up the values of a whole "
                                "block, and let only one of its threads write the total.");
  for (report::Launch& launch : trial.launches) {
    std::erase_if(launch.sites,
                  [](const auto& site) { return site.buffer != "a" && site.buffer != "b"; });
  }
  expect_coalesced(trial, 1.5,
                   "In each iteration, neighbouring threads should take neighbouring elements.");
}

TEST(DotProduct, LeavesNothingAllocated) {
  as_prerequisite([] { check_length(1000); });
  expect_no_leaks();
}

TEST(DotProduct, ThrowsIfALaunchIsRefused) {
  constexpr int kLength = 10'007;
  const Input<float> a("a", Shape{1, kLength});
  const Input<float> b("b", Shape{1, kLength});
  const Output<float> result("result", Shape{1, 1});
  expect_refused_launch_is_thrown([&] { vector_dot(a.data(), b.data(), result.data(), kLength); });
}

}  // namespace
}  // namespace warpwise::testing
