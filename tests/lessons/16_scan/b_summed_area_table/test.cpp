#include "exercise.hpp"
#include "testing/lesson.hpp"

namespace warpwise::testing {
namespace {

using Pixels = std::vector<unsigned char>;
using report::Counters;

// The table, if the scans of the rows start again after `run.cols` pixels, and those of the columns
// after `run.rows`. In the right table they never do.
Reference table_of(const Pixels& image, Shape shape, Shape run) {
  std::vector<double> sums(image.size());
  for (int row = 0; row < shape.rows; ++row) {
    double row_sum = 0;
    for (int col = 0; col < shape.cols; ++col) {
      const int i = row * shape.cols + col;
      row_sum = image[i] + (col % run.cols == 0 ? 0 : row_sum);
      sums[i] = row_sum + (row % run.rows == 0 ? 0 : sums[i - shape.cols]);
    }
  }
  return exactly(sums);
}

std::vector<Suspect> suspects_for(const Pixels& image, Shape shape) {
  std::vector<Suspect> suspects;
  const auto add = [&](const std::string& explanation, Shape run) {
    suspects.push_back({explanation, [&image, shape, run] { return table_of(image, shape, run); }});
  };
  add("Only the rows are scanned. Scan the columns of that result too.", {1, shape.cols});
  add("Only the columns are scanned. The second scan must read the result of the first, and not "
      "the image.",
      {shape.rows, 1});
  for (int part = 8; part <= 1024; part *= 2) {
    const std::string advice = "Each part needs an offset: the total of all the parts before it.";
    add(fmt::format("The scan of a row starts again every {} columns. {}", part, advice),
        {shape.rows, part});
    add(fmt::format("The scan of a column starts again every {} rows. {}", part, advice),
        {part, shape.cols});
  }
  suspects.push_back(
      {"Only sums above 2^24 are wrong, and only slightly. A float cannot hold them "
       "exactly, so keep every sum in an unsigned.",
       [&image, shape] {
         Reference rounded = table_of(image, shape, shape);
         for (std::size_t i = 0; i < shape.size(); ++i) {
           if (rounded.values[i] <= 0x1p24) continue;
           rounded.tolerances[i] = rounding_bound(shape.rows + shape.cols, rounded.values[i]);
         }
         return rounded;
       }});
  return suspects;
}

Pixels random_pixels(Shape shape, int darkest = 0) {
  const std::vector<int> levels = random_integers(shape.size(), darkest, 255);
  return {levels.begin(), levels.end()};
}

Trial check_table(Shape shape, int darkest = 0) {
  const Input<unsigned char> image("image", shape, random_pixels(shape, darkest));
  const Output<unsigned> table("table", shape);
  Trial trial = run_trial(to_string(shape), [&] {
    summed_area_table(image.data(), table.data(), shape.rows, shape.cols);
  });
  expect_values(table, table_of(image.values(), shape, shape), suspects_for(image.values(), shape));
  expect_computed_by_kernels(trial);
  return trial;
}

// Returns the bytes for each pixel. Atomics, copies and memsets move bytes too.
double check_work() {
  constexpr Shape kShape{64, 256};
  constexpr int kMostBytes = 60;
  const Trial trial = as_prerequisite([&] { return check_table(kShape); });
  expect_threads_at_least(trial, 128,
                          "All the rows can be scanned at once, and so can all the columns.");
  std::uint64_t traffic = 32 * (total(trial, &Counters::global_load_sectors) +
                                total(trial, &Counters::global_store_sectors)) +
                          2 * sizeof(unsigned) * total(trial, &Counters::global_atomics);
  for (const report::Span& span : trial.timeline) {
    if (span.activity == report::Activity::device_copy) traffic += 2 * span.bytes;
    if (span.activity == report::Activity::memset) traffic += span.bytes;
  }
  const double bytes = static_cast<double>(traffic) / kShape.size();
  if (bytes <= kMostBytes) return bytes;
  const std::string fact = fmt::format(
      "The traffic is {:.0f} bytes for each pixel, and the goal is at most {}.", bytes, kMostBytes);
  expect_coalesced(trial, 3,
                   fact +
                       " Let neighbouring lanes take neighbouring columns, in the scan of the rows "
                       "as well as in the scan of the columns.");
  fail(fact +
       "\nRead each pixel only a few times: scan the rows, and then the columns of the result.");
}

TEST(SummedAreaTable, SumsSmallImages) {
  for (const Shape shape : {Shape{3, 4}, Shape{1, 1}, Shape{16, 16}}) check_table(shape);
}

TEST(SummedAreaTable, SumsWideTallAndRaggedImages) {
  as_prerequisite([] { check_table({3, 4}); });
  for (const Shape shape : matrix_shapes()) check_table(shape);
  check_table({3, 2100});
  check_table({2100, 3});
}

TEST(SummedAreaTable, DoesNothingWithAnEmptyImage) {
  check_table({0, 5});
  check_table({5, 0});
}

TEST(SummedAreaTable, SharesTheWorkAndMovesFewBytes) {
  require_simulator("count sectors");
  set_detail(fmt::format("{:.1f} bytes a pixel", check_work()));
  expect_no_leaks();
}

TEST(SummedAreaTable, KeepsLargeSumsExact) {
  as_prerequisite([] { check_table({67, 131}); });
  // An answer that adds up each rectangle by itself would take minutes here.
  if (on_simulator()) as_prerequisite(check_work);
  check_table({280, 300}, 200);
  check_table({2, 40'001}, 200);  // More than 1,024 warps side by side.
  check_table({9001, 2});         // More than 1,024 blocks of 8 rows.
}

TEST(SummedAreaTable, ThrowsIfALaunchIsRefused) {
  constexpr Shape kShape{40, 70};
  const Input<unsigned char> image("image", kShape, random_pixels(kShape));
  const Output<unsigned> table("table", kShape);
  expect_refused_launch_is_thrown(
      [&] { summed_area_table(image.data(), table.data(), kShape.rows, kShape.cols); });
}

}  // namespace
}  // namespace warpwise::testing
