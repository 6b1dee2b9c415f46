#include <cmath>

#include "exercise.hpp"
#include "testing/lesson.hpp"

namespace warpwise::testing {
namespace {

using Values = std::vector<float>;

// It takes more than 1,024 blocks of 256, so a launch with grid and block swapped is refused.
constexpr Shape kVeryTall{263'003, 1};

// For each row, the sum of `term(row, col)` over its columns.
template <typename Term>
Reference row_sums(Shape shape, Term term) {
  Reference sums;
  for (int row = 0; row < shape.rows; ++row) {
    double sum = 0;
    double magnitude = 0;
    for (int col = 0; col < shape.cols; ++col) {
      const double value = term(row, col);
      sum += value;
      magnitude += std::abs(value);
    }
    sums.push_back(sum, rounding_bound(shape.cols + 1, magnitude));
  }
  return sums;
}

std::vector<Suspect> suspects(const Values& a, const Values& x, Shape shape) {
  const int rows = shape.rows;
  const int cols = shape.cols;
  if (rows > cols) return {};  // Most of these mistakes would then read out of bounds.
  const auto with = [shape](auto term) { return [=] { return row_sums(shape, term); }; };
  const auto product = [&a, &x, cols](int row, int col) { return a[row * cols + col] * x[col]; };
  const auto in_whole_numbers = [=] {
    Values sums(rows);
    for (int row = 0; row < rows; ++row) {
      for (int col = 0; col < cols; ++col) sums[row] = std::trunc(sums[row] + product(row, col));
    }
    return exactly(sums);
  };
  return {
      {"The whole row is multiplied by x[row]. The index in x must be the column.",
       with([&a, &x, cols](int row, int col) { return a[row * cols + col] * x[row]; })},
      {"The loop reads down a column of a. It must go along a row: a is row-major.",
       with([&a, &x, rows](int row, int col) { return a[col * rows + row] * x[col]; })},
      {"The index in a multiplies the row by rows. It must multiply it by the length of a row, "
       "which is cols.",
       with([&a, &x, rows](int row, int col) { return a[row * rows + col] * x[col]; })},
      {"Each element holds only the last of its products. Add them up with +=.",
       with([=](int row, int col) { return col == cols - 1 ? product(row, col) : 0; })},
      {"Each sum stops too early. The loop must run to cols, and not to rows.",
       with([=](int row, int col) { return col < rows ? product(row, col) : 0; })},
      {"Every element is a whole number. Is the sum an int? It must be a float.", in_whole_numbers},
  };
}

Trial check_product(Shape shape) {
  const Input<float> a("a", shape);
  const Input<float> x("x", {1, shape.cols});
  const Output<float> y("y", {1, shape.rows});
  Trial trial = run_trial(to_string(shape), [&] {
    matrix_times_vector(a.data(), x.data(), y.data(), shape.rows, shape.cols);
  });
  if (shape.rows > 0 && shape.cols == 0 && is_poison(y.values().data(), sizeof(float))) {
    fail(
        "y[0] was never written.\nA sum with no terms is 0, so every element of y must become 0. "
        "Return early only if rows is 0.");
  }
  expect_values(y, product_of(a.values(), x.values(), {.m = shape.rows, .n = 1, .k = shape.cols}),
                suspects(a.values(), x.values(), shape));
  if (shape.cols > 0) expect_computed_by_kernels(trial, a.bytes(), y.bytes());
  return trial;
}

TEST(MatrixVector, MultipliesSquareMatrices) {
  for (const int side : {4, 1, 16}) check_product({side, side});
}

TEST(MatrixVector, MultipliesWideAndTallMatrices) {
  as_prerequisite([] { check_product({4, 4}); });
  for (const Shape shape : matrix_shapes()) check_product(shape);

  // With a warp or a block for each row, 1,031 rows are enough, and more would take too long.
  std::uint64_t threads = 0;
  for (const report::Launch& launch : check_product({1031, 3}).launches) {
    threads += volume(launch.grid) * volume(launch.block);
  }
  if (threads < 8 * 1031) check_product(kVeryTall);
}

TEST(MatrixVector, CopesWithEmptyMatrices) {
  as_prerequisite([] { check_product({4, 4}); });
  for (const Shape shape : {Shape{0, 5}, Shape{0, 0}, Shape{5, 0}}) check_product(shape);
}

TEST(MatrixVector, SharesTheWorkAmongThreads) {
  const Trial trial = as_prerequisite([] { return check_product({2048, 16}); });
  expect_threads_at_least(trial, 512, "Give each element of y a thread of its own, in one launch.");
  note_blocks_smaller_than_a_warp(trial, "Use blocks of 256 threads, for example.");
  const std::uint64_t stores =
      total(trial, &report::Counters::global_store_bytes) / trial.output_bytes;
  if (stores >= 8) {
    note(
        fmt::format("Your kernel stores {} values for each element of y. One is enough: give each "
                    "element one thread, and keep its sum in a local variable.",
                    stores));
  }
}

TEST(MatrixVector, ThrowsIfTheLaunchIsRefused) {
  const Shape shape{16, 16};
  const Input<float> a("a", shape);
  const Input<float> x("x", {1, shape.cols});
  const Output<float> y("y", {1, shape.rows});
  expect_refused_launch_is_thrown(
      [&] { matrix_times_vector(a.data(), x.data(), y.data(), shape.rows, shape.cols); });
}

}  // namespace
}  // namespace warpwise::testing
