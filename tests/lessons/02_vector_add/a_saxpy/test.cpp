#include <algorithm>

#include "testing/lesson.hpp"
#include "testing/printed.hpp"
#include "testing/program.hpp"

namespace warpwise::testing {
namespace {

// It takes more than 1,024 blocks of 256, so a launch with grid and block swapped is refused.
constexpr int kLongVector = 263'003;

struct Saxpy {
  float a;
  std::vector<float> x;
  std::vector<float> y;

  ProgramCall call() const {
    return {.input = fmt::format("{} {}\n{}{}", x.size(), a, line_of(x), line_of(y))};
  }

  Reference result(double x_factor, double y_factor) const {
    Reference values;
    for (std::size_t i = 0; i < x.size(); ++i) values.push_back(x_factor * x[i] + y_factor * y[i]);
    return values;
  }
};

const Saxpy example{2.5F, {1, 2, -4}, {10, 20, 30}};

// With small halves every result is exact, in a float and in every allowed format.
Saxpy random_saxpy(int n) {
  const auto halves = [n] {
    std::vector<float> values;
    for (const int twice : random_integers(n, -199, 199)) values.push_back(twice / 2.0F);
    return values;
  };
  return {random_integers(1, -4, 3)[0] + 0.5F, halves(), halves()};
}

ProgramRun check_saxpy(const std::string& name, const Saxpy& saxpy) {
  const int n = static_cast<int>(saxpy.x.size());
  ProgramRun run = run_program(name, saxpy.call());
  expect_values(
      "y", {1, n}, expect_numbers(run.output, n, "the new values of y"), saxpy.result(saxpy.a, 1),
      {{"These are the old values of y. Does a kernel change y, and is y copied back before it is "
        "printed?",
        [&] { return saxpy.result(0, 1); }},
       {"Every element is a * x[i]. The old value of y[i] must be added, so y has to be copied to "
        "the device too.",
        [&] { return saxpy.result(saxpy.a, 0); }},
       {"Every element is a * y[i] + x[i], so x and y have changed places.",
        [&] { return saxpy.result(1, saxpy.a); }}});
  expect_computed_by_kernels(run, 2 * n * sizeof(float), n * sizeof(float));
  return run;
}

ProgramRun check_example() { return check_saxpy("the example of the page", example); }

ProgramRun check_length(int n) { return check_saxpy(fmt::format("n = {}", n), random_saxpy(n)); }

// Only a note, because a right answer may read its result from managed memory.
void note_missing_download(const ProgramRun& run) {
  const auto has = [&](report::Activity activity) {
    return std::ranges::count(run.timeline, activity, &report::Span::activity) > 0;
  };
  if (!has(report::Activity::upload) || has(report::Activity::download)) return;
  note(
      "Your program copies data to the device, but copies nothing back. The values that it prints "
      "must be those that the kernel computed, and not values computed again on the CPU.");
}

TEST(Saxpy, ComputesTheExample) { note_missing_download(check_example()); }

TEST(Saxpy, HandlesVectorsOfAnyLength) {
  as_prerequisite(check_example);
  for (const int n : {1, 256, 1025, 0, kLongVector}) check_length(n);
}

TEST(Saxpy, SharesTheWorkAmongThreads) {
  require_simulator("count threads");
  const ProgramRun run = as_prerequisite([] { return check_length(10'007); });
  expect_threads_at_least(run, 512, "Give each element a thread of its own, in one launch.");
  note_blocks_smaller_than_a_warp(
      run, "Use blocks of 256 threads. In a launch, the number of blocks comes first.");
}

TEST(Saxpy, FreesItsDeviceMemory) { expect_no_leaks(as_prerequisite(check_example)); }

TEST(Saxpy, ReportsCudaErrors) { expect_cuda_errors_are_reported(example.call()); }

}  // namespace
}  // namespace warpwise::testing
