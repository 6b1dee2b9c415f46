#include <cmath>
#include <sstream>

#include "capture.hpp"

namespace warpwise::testing {
namespace {

// A right result, for each test to spoil in its own way.
struct Spoiled {
  explicit Spoiled(Shape shape) : observed{"c", shape} {
    for (std::size_t i = 0; i < shape.size(); ++i) reference.push_back(i + 0.5, 1e-9);
    observed.values = reference.values;
    observed.written.assign(shape.size(), 1);
  }

  void keep_only(Shape corner) {
    for (int i = 0; i < static_cast<int>(observed.values.size()); ++i) {
      if (i / observed.shape.cols < corner.rows && i % observed.shape.cols < corner.cols) continue;
      observed.values[i] = NAN;
      observed.written[i] = 0;
    }
  }

  std::string message(const std::vector<Suspect>& suspects = {}) const {
    return describe_mismatch(observed, reference, suspects).value_or("");
  }

  Observed observed;
  Reference reference;
};

TEST(Mismatch, RightAndEmptyResultsHaveNone) {
  EXPECT_EQ(Spoiled({3, 4}).message(), "");
  EXPECT_EQ(Spoiled({0, 4}).message(), "");
}

TEST(Mismatch, ShowsCountsAMapAndTheFirstCell) {
  Spoiled result({2, 4});
  result.keep_only({2, 3});
  result.observed.values[1] = 7;
  EXPECT_EQ(result.message(),
            "c has 5 right, 1 wrong and 2 never written.\n\n"
            "  row 0  .X._\n"
            "  row 1  ..._\n"
            "  (. right   X wrong   _ never written)\n\n"
            "c[1] (row 0, column 1) is 7 but should be 1.5.");
}

TEST(Mismatch, NanFailsWhateverTheTolerance) {
  Spoiled result({1, 1});
  result.observed.values[0] = NAN;
  result.reference.tolerances[0] = INFINITY;
  EXPECT_TRUE(contains(result.message(), "c[0] is NaN"));
}

TEST(Mismatch, PoisonIsNeverRightEvenIfItEqualsTheReference) {
  Spoiled result({1, 1});
  result.observed.written[0] = 0;
  EXPECT_TRUE(contains(result.message(), "never written"));
}

TEST(Mismatch, ALargeMapFitsAScreenAndKeepsOneBadCell) {
  Spoiled result({301, 499});
  result.observed.values.back() = 0;
  const std::string map =
      draw_map(classify(result.observed, result.reference), result.observed.shape);
  EXPECT_TRUE(contains(map, ".X\n"));
  std::istringstream lines(map);
  int count = 0;
  for (std::string line; std::getline(lines, line); ++count) {
    EXPECT_TRUE(line.starts_with(' ') && line.size() <= 76) << line;
  }
  EXPECT_LE(count, 10);
}

TEST(Mismatch, ReadsATransposedResult) {
  Spoiled result({3, 5});
  for (int i = 0; i < 15; ++i) result.observed.values[i % 5 * 3 + i / 5] = i + 0.5;
  EXPECT_TRUE(contains(result.message(), "transposed"));
}

std::string reading_of(Shape shape, Shape corner, std::optional<Geometry> launch = {}) {
  Spoiled result(shape);
  result.keep_only(corner);
  result.observed.launch = launch;
  return result.message();
}

TEST(Mismatch, ReadsWhatIsWrongWithTheLaunch) {
  const auto in_a_line = [](int right, int blocks) {
    return reading_of({1, 1000}, {1, right}, Geometry{{1, blocks}, {1, 96}});
  };
  EXPECT_TRUE(contains(in_a_line(960, 10), "partly filled block"));
  EXPECT_TRUE(contains(in_a_line(96, 1), "the grid has only one block"));
  EXPECT_TRUE(contains(in_a_line(96, 11), "Does the index use blockIdx?"));
  EXPECT_TRUE(contains(in_a_line(999, 11), "after 999 of 1000"));

  const auto in_a_matrix = [](Shape right, Shape grid) {
    return reading_of({20, 40}, right, Geometry{grid, {16, 16}});
  };
  EXPECT_TRUE(contains(in_a_matrix({16, 32}, {1, 2}), "partly filled block"));
  EXPECT_TRUE(contains(in_a_matrix({20, 32}, {3, 2}), "x and y changed places"));
  EXPECT_TRUE(contains(in_a_matrix({19, 39}, {2, 3}), "after 19 rows and 39 columns"));
}

TEST(Mismatch, ReadsEdgesWithoutKnowingTheLaunch) {
  EXPECT_TRUE(contains(reading_of({1, 1000}, {1, 768}), "partly filled block"));
  EXPECT_TRUE(contains(reading_of({20, 40}, {16, 16}), "Only the first block"));
  EXPECT_TRUE(contains(reading_of({1, 1000}, {1, 250}), "first quarter"));
  EXPECT_TRUE(contains(reading_of({2, 2}, {0, 0}), "Nothing was stored in c."));
}

TEST(Mismatch, ReadsRoundingAndShowsEnoughDigits) {
  Spoiled result({1, 4});
  result.observed.values[0] = 0.5000001;
  EXPECT_TRUE(contains(result.message(), "is 0.5000001 but should be 0.5."));
  EXPECT_TRUE(contains(result.message(), "only rounding"));
}

TEST(Mismatch, ACountThatIsOffByOneIsNotRounding) {
  const Failure failure = failure_of(
      [] { expect_values("n", {1, 1}, std::vector{5'000'001}, exactly(std::vector{5'000'000})); });
  EXPECT_EQ(failure.message, "n[0] is 5000001 but should be 5000000.");
}

TEST(Mismatch, ARightByteMayLookLikePoison) {
  std::vector<unsigned char> bytes(2);
  write_poison(bytes.data(), 1);
  Reference reference = exactly(bytes);
  reference.values[1] = 1;
  const Failure failure = failure_of([&] { expect_values("grey", {1, 2}, bytes, reference); });
  EXPECT_TRUE(contains(failure.message, "grey has 1 right and 1 wrong."));
}

TEST(Mismatch, NamesOnlyTheSuspectThatFits) {
  Spoiled result({1, 2});
  result.observed.values = {8, 9};
  const std::string message = result.message({{"innocent", [] { return exactly<int>({8, 8}); }},
                                              {"guilty", [] { return exactly<int>({8, 9}); }}});
  EXPECT_TRUE(message.ends_with("\nguilty")) << message;
}

}  // namespace
}  // namespace warpwise::testing
