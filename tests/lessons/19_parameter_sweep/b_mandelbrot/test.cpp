#include <algorithm>
#include <cmath>

#include "exercise.hpp"
#include "testing/lesson.hpp"

namespace warpwise::testing {
namespace {

using report::Counters;

constexpr MandelbrotView kExample{-2, 1, 1, 4, 2};
constexpr MandelbrotView kSmallView{-1.9F, 1.2F, 0.17F, 15, 11};
constexpr double kRounding = rounding_bound(4, 1.0);

enum class Mistake { none, new_x_in_y, rows_go_up, one_too_few, bound_is_two };

// Near the edge of the set, rounding changes a count by any amount. So `error` bounds the distance
// of an answer's (x, y) from this one: squaring turns a distance e into at most (2 |z| + e) e, and
// every iteration rounds. The tolerance covers each count at which the answer may have escaped.
void add_count(Reference& reference, double cx, double cy, double c_error, int limit,
               Mistake mistake) {
  const double bound = mistake == Mistake::bound_is_two ? std::sqrt(2.0) : 2;
  const double margin = rounding_bound(2, bound);
  double x = 0, y = 0, length = 0, error = 0;
  int earliest = limit, count = limit, latest = limit;
  for (int done = 1; done < latest; ++done) {
    const double next_x = x * x - y * y + cx;
    y = 2 * (mistake == Mistake::new_x_in_y ? next_x : x) * y + cy;
    x = next_x;
    const double reach = length + error;
    error = (length + reach) * error + c_error + kRounding * reach * reach;
    length = std::sqrt(x * x + y * y);
    if (done < earliest && length + error + margin > bound) earliest = done;
    if (done < count && length > bound) count = done;
    if (length - error - margin > bound) latest = done;
    if (count <= done && error > length) break;  // Nothing more can be said.
  }
  const bool is_short = mistake == Mistake::one_too_few && count < limit;
  reference.push_back(count - is_short, std::max(count - earliest, latest - count));
}

Reference counts_of(MandelbrotView view, int limit, Mistake mistake = Mistake::none) {
  const double step = view.step;
  const double row_step = mistake == Mistake::rows_go_up ? step : -step;
  const double c_error = kRounding * (std::abs(view.left) + std::abs(view.top) + step * view.width +
                                      step * view.height);
  Reference reference;
  for (int row = 0; row < view.height; ++row) {
    for (int col = 0; col < view.width; ++col) {
      add_count(reference, view.left + col * step, view.top + row * row_step, c_error, limit,
                mistake);
    }
  }
  return reference;
}

Trial check_counts(MandelbrotView view, int limit) {
  const Output<int> counts("counts", Shape{view.height, view.width});
  Trial trial = run_trial(fmt::format("{}, and limit = {}", to_string(counts.shape()), limit),
                          [&] { escape_counts(counts.data(), view, limit); });
  const auto suspect = [&](Mistake mistake, const char* explanation) {
    return Suspect{explanation, [=] { return counts_of(view, limit, mistake); }};
  };
  expect_values(counts, counts_of(view, limit),
                {suspect(Mistake::new_x_in_y,
                         "The new y is computed from the new x. Both new values must "
                         "come from the old pair, so keep one in a temporary variable."),
                 suspect(Mistake::rows_go_up, "Row 0 is the top row, so cy is top - row * step."),
                 suspect(Mistake::one_too_few,
                         "The counts are too low by one. Start at (0, 0), and count "
                         "the iteration in which the point escapes too."),
                 suspect(Mistake::bound_is_two,
                         "x * x + y * y is the square of the distance, so compare it "
                         "with 4, and not with 2.")});
  expect_computed_by_kernels(trial);
  return trial;
}

// The whole set, in a picture of this shape.
MandelbrotView whole_set(Shape shape) {
  return {-2.1F, shape.rows < 8 ? 0.3F : 1.3F, 2.9F / std::max(shape.rows, shape.cols), shape.cols,
          shape.rows};
}

TEST(Mandelbrot, CountsTheIterations) {
  check_counts(kSmallView, 20);
  // Whole numbers do not round, so a point that reaches exactly 4 can be judged here.
  const Output<int> counts("counts", Shape{kExample.height, kExample.width});
  run_trial("the page's example", [&] { escape_counts(counts.data(), kExample, 10); });
  expect_values(counts, exactly<int>({1, 3, 10, 2, 10, 10, 10, 3}),
                {{"A point escapes only when x * x + y * y is greater than 4. Exactly 4 is not "
                  "enough.",
                  [] { return exactly<int>({1, 3, 10, 2, 1, 10, 10, 2}); }}});
}

TEST(Mandelbrot, DrawsViewsOfAnySize) {
  as_prerequisite([] { check_counts(kSmallView, 20); });
  for (const Shape shape : matrix_shapes()) check_counts(whole_set(shape), 13);
  check_counts(whole_set({521, 523}), 2);  // More than 1,024 blocks.
  check_counts(whole_set({0, 5}), 13);
  check_counts(whole_set({5, 0}), 13);
}

TEST(Mandelbrot, StopsAtTheLimit) {
  as_prerequisite([] { check_counts(kSmallView, 20); });
  for (const int limit : {1, 7, 1001}) check_counts(kSmallView, limit);
}

TEST(Mandelbrot, KeepsThreadsAndLanesAtWork) {
  require_simulator("count active lanes");
  constexpr std::uint64_t kThreads = 1024;
  constexpr double kLeastPercent = 45;
  Trial trial = as_prerequisite([] { return check_counts(kMeasuredView, 256); });
  const report::Launch main = *std::ranges::max_element(
      trial.launches, {}, [](const report::Launch& one) { return one.counters.warp_instructions; });
  // The simulator runs few warps at a time, so the first ones take all work from an atomic counter.
  const bool takes_work = main.counters.global_atomics + main.counters.shared_atomics > 0;
  if (!takes_work || volume(main.grid) * volume(main.block) < kThreads) {
    expect_threads_at_least(trial, kThreads,
                            "A kernel runs until its slowest thread has finished, so give each "
                            "thread only one pixel or a few.");
  }
  const double percent = 100.0 * total(trial, &Counters::thread_instructions) /
                         (32.0 * total(trial, &Counters::warp_instructions));
  if (percent < kLeastPercent) {
    fail(fmt::format(
             "On average {:.0f}% of a warp's lanes are active; the goal is at least {}%.\n{}",
             std::floor(percent), kLeastPercent,
             volume(main.block) < 32
                 ? "A block has fewer than 32 threads, so part of its warp is never used."
                 : "A warp runs until its slowest pixel is done. Which 32 pixels does one "
                   "of your warps compute together? Pixels that are close in both "
                   "directions have more similar counts than those of a long row."),
         {main.location});
  }
  expect_no_leaks();
  set_detail(fmt::format("{:.0f}% of the lanes", std::floor(percent)));
}

TEST(Mandelbrot, ThrowsIfALaunchIsRefused) {
  const Output<int> counts("counts", Shape{kExample.height, kExample.width});
  expect_refused_launch_is_thrown([&] { escape_counts(counts.data(), kExample, 10); });
}

}  // namespace
}  // namespace warpwise::testing
