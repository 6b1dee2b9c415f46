#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include "exercise.hpp"
#include "support/cuda_check.hpp"
#include "testing/lesson.hpp"

namespace warpwise::testing {
namespace {

using Scores = std::vector<float>;

const Scores kExample = {2.5, -1, 7, 2.5, 9, 0};

// The first k indices, if the first `count` are ordered by `before`.
template <typename Before>
Reference first_indices(int count, int k, Before before) {
  std::vector<int> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  std::partial_sort(indices.begin(), indices.begin() + k, indices.end(), before);
  indices.resize(k);
  return exactly(indices);
}

// The simulator would blame a bounds check in a kernel that the learner did not write.
void expect_no_overrun(const Trial& trial) {
  for (const report::Finding& finding : trial.findings) {
    if (finding.kind != "out-of-bounds") continue;
    const std::size_t access = finding.message.find(" writes element ");
    if (access == std::string::npos || finding.message.find("`top_") == std::string::npos) {
      fail(finding.message, finding.locations);
    }
    fail("A kernel" + finding.message.substr(access, finding.message.find('\n') - access) +
             "\nThe two outputs have room for only k elements, and a sort writes all n. Sort into "
             "arrays of your own, and copy the first k elements from there.",
         finding.locations);
  }
}

Trial check_top(const Scores& values, int k, const std::string& remark = "") {
  const int n = static_cast<int>(values.size());
  const Input<float> scores("scores", Shape{1, n}, values);
  const Output<float> top_scores("top_scores", Shape{1, k});
  const Output<int> top_indices("top_indices", Shape{1, k});
  Trial trial =
      run_trial(fmt::format("n = {} and k = {}{}", n, k, remark),
                [&] { find_top_k(scores.data(), n, k, top_scores.data(), top_indices.data()); },
                {.findings = {"out-of-bounds"}});
  expect_no_overrun(trial);

  const auto higher = [&](int a, int b) {
    return values[a] != values[b] ? values[a] > values[b] : a < b;
  };
  const auto lower = [&](int a, int b) {
    return values[a] != values[b] ? values[a] < values[b] : a < b;
  };
  const auto reversed = [&](int a, int b) { return lower(b, a); };
  const Reference right = first_indices(n, k, higher);
  expect_values(
      top_indices, right,
      {{"These are the lowest scores. The highest must come first, so sort in descending order.",
        [&] { return first_indices(n, k, lower); }},
       {"Of equal scores, the higher index comes first here. Reading an ascending sort backwards "
        "reverses the ties too. A stable sort in descending order keeps them in order.",
        [&] { return first_indices(n, k, reversed); }},
       {"Only the first k scores were sorted. The highest may be anywhere among all n.",
        [&] { return first_indices(k, k, higher); }}});
  Reference highest;
  for (const double index : right.values) highest.push_back(values[static_cast<int>(index)]);
  expect_values(top_scores, highest);
  return trial;
}

TEST(TopK, FindsTheHighestScores) {
  check_top(random_values(10), 3);
  check_top({-3, -INFINITY, -0.5, INFINITY, -2}, 5, ", with negative and infinite scores");
}

TEST(TopK, TakesAnyNAndK) {
  as_prerequisite([] { check_top(random_values(10), 3); });
  check_top(random_values(1), 1);
  check_top(random_values(257), 1);
  check_top(random_values(1031), 1031);
  check_top(random_values(5), 0);
  check_top({}, 0);
  // The simulator would need too long for more than 1,024 blocks of a sort.
  if (gpu_has_room_for(std::size_t{128} << 20)) check_top(random_values(3'000'017), 2000);
}

TEST(TopK, PutsTheLowerIndexFirstInATie) {
  as_prerequisite([] { check_top(random_values(10), 3); });
  check_top(kExample, 3, ", the page's example");
  const std::vector<int> few = random_integers(6007, -20, 20);
  check_top(Scores(few.begin(), few.end()), 500, ", with many equal scores");
}

void expect_little_on_the_bus(const Trial& trial) {
  constexpr std::uint64_t kLimit = 64;
  std::uint64_t bytes = 0;
  for (const report::Span& span : trial.timeline) {
    if (span.activity != report::Activity::upload && span.activity != report::Activity::download)
      continue;
    bytes += span.bytes;
    if (bytes <= kLimit) continue;
    fail(fmt::format("With this copy, {} bytes have moved between host and device; the goal is at "
                     "most {}.\nMake the indices on the device too, with a kernel or with "
                     "thrust::sequence, and copy the results with cudaMemcpyDeviceToDevice.",
                     bytes, kLimit),
         {span.location});
  }
}

TEST(TopK, WorksOnTheDeviceAndReadsLittle) {
  require_simulator("see copies and count loads");
  constexpr int kCount = 10'007;
  const Trial trial = as_prerequisite([] { return check_top(random_values(kCount), 1000); });
  expect_little_on_the_bus(trial);
  expect_global_loads_at_most(
      trial, 1000 * kCount,
      "Do not read all scores again for each result. One sort orders them all.");
  expect_threads_at_least(trial, 256, "A sort from CUB shares the work among many threads.");
  expect_no_leaks();
  // A name that is too long to demangle stays as it is.
  if (std::ranges::none_of(trial.launches, [](const report::Launch& launch) {
        return launch.kernel.starts_with("cub::") || launch.kernel.starts_with("_ZN3cub");
      })) {
    note("All your kernels are your own. cub::DeviceRadixSort could do most of this in one call.");
  }
}

TEST(TopK, ThrowsIfALaunchIsRefused) {
  const Input<float> scores("scores", Shape{1, 100});
  const Output<float> top_scores("top_scores", Shape{1, 3});
  const Output<int> top_indices("top_indices", Shape{1, 3});
  expect_refused_launch_is_thrown([&] {
    const bool will_be_refused = simulator()->failure_is_pending();
    try {
      find_top_k(scores.data(), 100, 3, top_scores.data(), top_indices.data());
    } catch (const ::testing::AssertionException&) {
      throw;
    } catch (const std::runtime_error&) {  // Thrust's exception, which the contract allows.
      if (!will_be_refused) throw;
      throw CudaError(cudaErrorLaunchOutOfResources, "find_top_k", __FILE__, __LINE__);
    }
    if (!will_be_refused || simulator()->failure_is_pending()) return;
    fail(
        "The test made a launch fail, and find_top_k returned as if all were well.\nPut each call "
        "of CUB inside CUDA_CHECK, and write CUDA_CHECK(cudaGetLastError()); after a launch of "
        "your own.");
  });
}

}  // namespace
}  // namespace warpwise::testing
