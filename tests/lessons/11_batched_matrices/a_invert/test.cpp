#include <algorithm>

#include "elimination.hpp"
#include "exercise.hpp"
#include "testing/lesson.hpp"

namespace warpwise::testing {
namespace {

std::vector<Suspect> usual_mistakes(const std::vector<float>& matrices, int n) {
  const auto suspect = [&](const char* explanation, Slip slip) {
    return Suspect{explanation, [&matrices, n, slip] { return inverses_of(matrices, n, slip); }};
  };
  return {
      suspect(
          "Every result is the inverse of the first matrix. Matrix z starts at element z * n * n.",
          Slip::first_matrix_only),
      suspect("This is the identity, which ends up in the left half of the augmented matrix. The "
              "inverse is the right half.",
              Slip::left_half),
      suspect("Each inverse is transposed: rows and columns have changed places in an index.",
              Slip::transposed),
      suspect("Only the rows below each pivot have changed. A step must subtract from the rows "
              "above the pivot too.",
              Slip::rows_below_only),
      suspect(
          "Everything but the diagonal is 0. The subtraction turns a row's factor into 0 before "
          "the rest of the row has used it, so save the factor first.",
          Slip::factor_overwritten),
  };
}

Trial check_inverses(int n, int count) {
  const Shape stacked{count * n, n};
  const Input<float> matrices("matrices", stacked, dominant_matrices(n, count));
  const Output<float> inverses("inverses", stacked);
  Trial trial = run_trial(fmt::format("n = {} and count = {}", n, count),
                          [&] { invert_batch(matrices.data(), inverses.data(), n, count); });
  expect_values(inverses, inverses_of(matrices.values(), n), usual_mistakes(matrices.values(), n));
  expect_computed_by_kernels(trial);
  return trial;
}

Trial require_inverses(int n, int count) {
  return as_prerequisite([=] { return check_inverses(n, count); });
}

TEST(Invert, InvertsOneSmallMatrix) {
  for (const int n : {2, 3, 1, 4}) check_inverses(n, 1);
}

TEST(Invert, InvertsBatchesOfEverySize) {
  require_inverses(3, 1);
  for (int n = 2; n <= 32; ++n) check_inverses(n, n < 8 ? n : 2);
  if (gpu_has_room_for(std::size_t{16} << 20)) check_inverses(32, 301);
}

TEST(Invert, InvertsLargeBatches) {
  require_inverses(2, 3);
  int count = 1'031;
  const Trial trial = check_inverses(2, count);
  // So many blocks take the simulator seconds, and only a grid's y and z sides are that short.
  const auto uses_short_side = [](const report::Launch& launch) {
    return volume(launch.grid) > launch.grid[0];
  };
  if (!on_simulator() || std::ranges::any_of(trial.launches, uses_short_side)) {
    count = 65'537;
    check_inverses(1, count);
  }
  set_detail(fmt::format("{} matrices", count));
}

TEST(Invert, CopesWithEmptyBatches) {
  require_inverses(2, 3);
  check_inverses(3, 0);
  check_inverses(0, 3);
}

TEST(Invert, InvertsManyMatricesInOneLaunch) {
  require_simulator("count launches");
  constexpr std::size_t kCount = 1'000;
  const Trial trial = require_inverses(2, kCount);
  if (trial.launches.size() > kCount / 100) {
    fail(fmt::format("There were {} launches; the goal is at most {}.\nA launch costs far more "
                     "than a small inverse. Let one launch invert many matrices.",
                     trial.launches.size(), kCount / 100),
         {trial.launches.back().location});
  }
  set_detail(fmt::format("{} matrices", kCount));
}

TEST(Invert, SharesALargerMatrixAmongThreads) {
  constexpr int kCount = 8;
  for (const int n : {16, 27}) {
    expect_threads_at_least(require_inverses(n, kCount), 16 * kCount,
                            "A matrix of this size is too much work for one thread. Give each "
                            "matrix a block, whose threads share the work of every step.");
  }
}

TEST(Invert, KeepsALargerMatrixOutOfGlobalMemory) {
  for (const int n : {16, 27}) {
    const Trial trial = require_inverses(n, 3);
    expect_global_loads_at_most(trial, 4 * trial.input_bytes,
                                "Every step uses the whole matrix. Copy it to shared memory once, "
                                "and make all the steps there.");
  }
}

TEST(Invert, ThrowsIfALaunchIsRefused) {
  for (const int n : {3, 16}) {  // An answer may have a kernel for each size.
    const Input<float> matrices("matrices", {2 * n, n}, dominant_matrices(n, 2));
    const Output<float> inverses("inverses", {2 * n, n});
    expect_refused_launch_is_thrown([&] { invert_batch(matrices.data(), inverses.data(), n, 2); });
  }
}

}  // namespace
}  // namespace warpwise::testing
