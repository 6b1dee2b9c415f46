#include "testing/printed.hpp"

#include <cmath>

#include "capture.hpp"

namespace warpwise::testing {
namespace {

TEST(Printed, ReadsNumbersInAnyUsualFormat) {
  EXPECT_EQ(numbers_in("  12.500000\t-3\r\n+4e-1, .5;7"), (std::vector{12.5, -3.0, 0.4, 0.5, 7.0}));
  EXPECT_EQ(numbers_in("y[0] = 3\ntime: 2.5ms (80%) | roof=9 GB/s"),
            (std::vector{3.0, 2.5, 80.0, 9.0}));
  EXPECT_TRUE(numbers_in("ok info nano memory-bound - T4").empty());
  EXPECT_TRUE(std::isnan(numbers_in("-nan").at(0)));
  EXPECT_TRUE(std::isinf(numbers_in("inf").at(0)));
}

TEST(Printed, AWrongCountOfNumbersShowsTheOutput) {
  const Failure failure = failure_of([] { expect_numbers("12.52520\n", 3, "the sums"); });
  EXPECT_TRUE(contains(failure.message, "printed 1 number, but it should print 3: the sums"));
  EXPECT_TRUE(contains(failure.message, "\n  12.52520"));
  EXPECT_TRUE(expect_numbers("", 0, "nothing").empty());
}

TEST(Printed, AQuoteIsShortAndHarmless) {
  EXPECT_EQ(quote("a\x1B[2J\n\nb\n"), "  a?[2J\n  b");
  EXPECT_EQ(quote("1\n2\n3\n4\n5\n6\n"), "  1\n  2\n  3\n  4\n  5\n  ...");
  EXPECT_LT(quote(std::string(5000, 'x')).size(), 80U);
}

}  // namespace
}  // namespace warpwise::testing
