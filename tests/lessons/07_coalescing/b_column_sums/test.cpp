#include "exercise.hpp"
#include "testing/lesson.hpp"

namespace warpwise::testing {
namespace {

using report::Counters;
using Values = std::vector<float>;

constexpr Shape kWide{64, 2048};
constexpr Shape kTall{8192, 32};
constexpr std::uint64_t kSectorBytes = 32;

// Eighths from 1/8 to 16. A sum of 65,535 of them is below 2^24 eighths, so it is exact in any
// order. A tolerance for so many terms would hide a missing row.
Values random_eighths(std::size_t count) {
  const std::vector<int> eighths = random_integers(count, 1, 128);
  Values values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = static_cast<float>(eighths[i]) / 8;
  return values;
}

Reference sums_of_first_rows(const Values& matrix, int rows, int cols) {
  std::vector<double> sums(cols);
  for (int row = 0; row < rows; ++row) {
    for (int col = 0; col < cols; ++col) sums[col] += matrix[row * cols + col];
  }
  return exactly(sums);
}

// The terms are positive, so the first sum tells how many rows an answer that stops early has
// added.
std::vector<Suspect> missing_rows_suspects(const Values& matrix, Shape shape, const Values& sums) {
  if (sums.empty()) return {};
  int rows = 0;
  for (float sum = 0; rows < shape.rows && sum < sums[0]; ++rows) sum += matrix[rows * shape.cols];
  if (rows == 0) return {};
  return {{fmt::format("These are the sums of only the first {} of the {} rows. If you divide the "
                       "rows into groups, do the rows that are left over belong to a group?",
                       rows, shape.rows),
           [&matrix, rows, shape] { return sums_of_first_rows(matrix, rows, shape.cols); }}};
}

// The arrays outlive the call, so that a message about sectors can know the length of their rows.
struct Table {
  explicit Table(Shape shape)
      : matrix("matrix", shape, random_eighths(shape.size())), sums("sums", {1, shape.cols}) {}

  void add_up() const {
    column_sums(matrix.data(), sums.data(), matrix.shape().rows, matrix.shape().cols);
  }

  Trial check() const {
    const Shape shape = matrix.shape();
    Trial trial = run_trial(to_string(shape), [&] { add_up(); });
    expect_values(sums, sums_of_first_rows(matrix.values(), shape.rows, shape.cols),
                  missing_rows_suspects(matrix.values(), shape, sums.values()));
    if (shape.rows > 1) expect_computed_by_kernels(trial);  // Fewer rows need no addition.
    return trial;
  }

  Input<float> matrix;
  Output<float> sums;
};

TEST(ColumnSums, AddsUpWideTallAndRaggedMatrices) {
  for (const Shape shape : matrix_shapes()) Table(shape).check();
  // The last takes more than 1,024 blocks of 256, so a launch with grid and block swapped is
  // refused.
  for (const Shape shape : {Shape{1031, 37}, Shape{65'535, 2}, Shape{2, 263'003}})
    Table(shape).check();
  if (!on_simulator()) Table({3, 1'000'000}).check();
}

TEST(ColumnSums, AcceptsAMatrixWithNoRowsOrNoColumns) {
  as_prerequisite([] { Table({3, 5}).check(); });
  for (const Shape shape : {Shape{0, 5}, Shape{5, 0}, Shape{0, 0}}) Table(shape).check();
}

TEST(ColumnSums, LoadsFewSectors) {
  require_simulator("count sectors");
  for (const Shape shape : {kTall, kWide}) {
    const Table table(shape);
    const Trial trial = as_prerequisite([&] { return table.check(); });
    const std::uint64_t limit = 3 * table.matrix.bytes() / kSectorBytes;
    // Only the total is limited: a small second kernel may access memory in any way.
    if (total(trial, &Counters::global_load_sectors) <= limit) continue;
    expect_coalesced(
        trial, 2,
        "In each iteration, neighbouring lanes should read neighbouring columns of one row.");
    expect_at_most(trial, &Counters::global_load_sectors, limit, "sectors loaded",
                   "Let all 32 lanes of a warp load, and load each element only once. Loads of "
                   "partial sums count too, so a matrix with few rows needs few of them.");
  }
}

TEST(ColumnSums, SharesTheWorkAmongThreads) {
  require_simulator("count threads");
  expect_threads_at_least(as_prerequisite([] { return Table(kWide).check(); }), 1024,
                          "Different columns can be added up by different threads.");
  expect_threads_at_least(
      as_prerequisite([] { return Table(kTall).check(); }), 1024,
      "This matrix has few columns, so many threads must each add up a part of one column.");
}

TEST(ColumnSums, FreesItsMemory) {
  for (const Shape shape : {Shape{3, 5}, Shape{1031, 37}, Shape{0, 5}, Shape{5, 0}}) {
    as_prerequisite([&] { Table(shape).check(); });
  }
  expect_no_leaks();
}

TEST(ColumnSums, ThrowsIfALaunchIsRefused) {
  for (const Shape shape : {Shape{16, 32}, Shape{1024, 8}}) {
    const Table table(shape);
    expect_refused_launch_is_thrown([&] { table.add_up(); });
  }
}

}  // namespace
}  // namespace warpwise::testing
