#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "exercise.hpp"
#include "testing/lesson.hpp"

namespace warpwise::testing {
namespace {

using Values = std::vector<float>;
using Bytes = std::vector<unsigned char>;

// What `maxima` holds before the call: more than any reading, so that a missing reset shows.
constexpr float kOldMaximum = 0x1p120f;

Bytes random_stations(int n, int last = kStations - 1) {
  const std::vector<int> numbers = random_integers(n, 0, last);
  return {numbers.begin(), numbers.end()};
}

const char* read_wrong_maximum(float actual, float expected) {
  if (actual == kOldMaximum) {
    return "That is what it held before the call. Every maximum must be reset first, even if n is "
           "0, and then be raised by a kernel.";
  }
  if (std::isnan(actual) || std::isinf(expected) || (expected < 0 && actual >= 0)) {
    return "Every maximum must start at -INFINITY, in global and in shared memory. cudaMemset "
           "cannot store that value, because it gives all bytes the same one.";
  }
  if (actual == std::trunc(expected)) {
    return "The fraction is lost. A cast to an integer converts the value; __float_as_uint keeps "
           "the bits.";
  }
  if (actual > expected) {
    return "No reading of this station is that high. Did a reading go to another station, or does "
           "a maximum start above -INFINITY?";
  }
  if (expected < 0) {
    return "Are the temperatures compared as floats? Compared as integers, the bits of negative "
           "floats are in the wrong order.";
  }
  if (actual <= 0) {
    return "No reading has replaced the starting value. Is every reading used, is every station "
           "merged, and are the temperatures compared as floats?";
  }
  return "The highest reading was lost or never read. If atomicCAS does not return the value that "
         "you expected, it has stored nothing, and the thread must compare and try again. Also "
         "check that every reading is used, up to the last one.";
}

Trial check_maxima(const std::string& name, const Values& values, const Bytes& numbers) {
  const int n = static_cast<int>(values.size());
  const Input<float> temperatures("temperatures", Shape{1, n}, values);
  const Input<unsigned char> stations("stations", Shape{1, n}, numbers);
  const Output<float> maxima("maxima", Shape{1, kStations}, Values(kStations, kOldMaximum));
  Trial trial = run_trial(
      name, [&] { station_maxima(temperatures.data(), stations.data(), maxima.data(), n); });

  Values expected(kStations, -INFINITY);
  for (int i = 0; i < n; ++i) expected[numbers[i]] = std::fmax(expected[numbers[i]], values[i]);
  const Values actual = maxima.values();
  for (int station = 0; station < kStations; ++station) {
    if (actual[station] == expected[station]) continue;
    fail(fmt::format("maxima[{}] is {} but should be {}.\n{}", station, actual[station],
                     expected[station], read_wrong_maximum(actual[station], expected[station])));
  }
  if (n > 0) expect_computed_by_kernels(trial, n * sizeof(float), sizeof(float));
  return trial;
}

void check_range(int n, double low, double high) {
  check_maxima(fmt::format("{} temperatures from {} to {}", n, low, high),
               random_values(n, low, high), random_stations(n));
}

// Every reading is a new maximum, so every reading makes an update.
Trial check_rising(int n, int last_station = kStations - 1) {
  Values values(n);
  std::iota(values.begin(), values.end(), 1.0f);
  return check_maxima(fmt::format("{} rising temperatures from {}", n,
                                  last_station == 0 ? "station 0" : "all stations"),
                      values, random_stations(n, last_station));
}

void check_positive() {
  check_range(2048, 1, 40);
  check_rising(2048);
}

TEST(FloatMaximum, FindsTheMaximaOfPositiveTemperatures) { check_positive(); }

TEST(FloatMaximum, FindsTheMaximaOfNegativeTemperatures) {
  as_prerequisite(check_positive);
  check_range(2048, -40, -1);
  check_range(2048, -40, 1);
  check_range(2048, -3e38, -1e38);
}

TEST(FloatMaximum, GivesMinusInfinityToStationsWithoutAReading) {
  as_prerequisite(check_positive);
  as_prerequisite([] { check_range(2048, -40, -1); });
  check_maxima("the example", {2.25, -7.5, 2.75, 18.5, -3.25, -1}, {0, 1, 0, 3, 1, 0});
  check_maxima("n = 0", {}, {});
}

TEST(FloatMaximum, TakesAnyNumberOfReadings) {
  as_prerequisite(check_positive);
  as_prerequisite([] { check_maxima("n = 0", {}, {}); });
  for (const int n : vector_lengths()) check_rising(n);
  check_range(1'100'003, 1, 40);
}

TEST(FloatMaximum, LosesNoUpdateUnderContention) {
  as_prerequisite([] { check_rising(1); });
  as_prerequisite(check_positive);
  for (const int n : {64, 5000, 20'011}) check_rising(n, 0);
}

TEST(FloatMaximum, MakesFewGlobalAtomics) {
  constexpr int kLength = 300'007;
  require_simulator("count atomics");
  Trial trial = as_prerequisite([] { return check_rising(kLength); });
  expect_threads_at_least(trial, 2048, "Divide the readings among more blocks.");
  // A failure quotes the first launch, which should not be one that only resets the maxima.
  std::ranges::sort(trial.launches, std::greater{},
                    [](const auto& launch) { return launch.counters.global_atomics; });
  expect_at_most(trial, &report::Counters::global_atomics, kLength / 2, "atomics on global memory",
                 "Let each block find the maxima of many readings in shared memory, and merge "
                 "them into `maxima` once, at the end.");
}

TEST(FloatMaximum, LeavesNothingAllocated) {
  as_prerequisite(check_positive);
  expect_no_leaks();
}

TEST(FloatMaximum, ThrowsIfALaunchIsRefused) {
  constexpr int kLength = 1000;
  as_prerequisite(check_positive);
  const Input<float> temperatures("temperatures", Shape{1, kLength});
  const Input<unsigned char> stations("stations", Shape{1, kLength}, random_stations(kLength));
  const Output<float> maxima("maxima", Shape{1, kStations});
  expect_refused_launch_is_thrown(
      [&] { station_maxima(temperatures.data(), stations.data(), maxima.data(), kLength); });
}

}  // namespace
}  // namespace warpwise::testing
