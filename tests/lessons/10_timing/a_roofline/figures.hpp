/// @file
/// Reads the four lines that the program prints, and checks that their figures follow from their
/// times. That holds on any device, whatever the times are.
#pragma once

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <sstream>
#include <string>
#include <vector>

#include "testing/lesson.hpp"
#include "testing/printed.hpp"

namespace warpwise::testing {

/// A kernel of the contract, and what it does for one element.
struct Task {
  const char* name;
  int flops;
  int bytes;
};

inline constexpr Task kCopy{"copy", 0, 8};
inline constexpr Task kStrided{"strided", 1, 8};
inline constexpr Task kIterate{"iterate", 512, 8};
inline constexpr std::array kPlacedTasks{Task{"add", 1, 12}, kStrided, kIterate};
inline constexpr std::array kTasks{kCopy, kPlacedTasks[0], kStrided, kIterate};

/// A figure is computed from up to three others, each of which is printed with 3 digits.
inline constexpr double kPrintingError = 0.02;

struct Line {
  std::string text;  ///< In lower case.
  std::vector<double> numbers;

  double ms() const { return numbers[0]; }
};

inline bool agrees(double printed, double expected) {
  return std::abs(printed - expected) <= kPrintingError * expected;
}

/// The line of `task`. Other lines, such as "add: warming up", may begin with its name too.
inline Line line_for(const Task& task, const std::string& output) {
  const std::size_t count = task.flops == 0 ? 2 : 5;
  std::istringstream lines(output);
  Line found;
  for (std::string text; std::getline(lines, text);) {
    for (char& letter : text) letter = static_cast<char>(std::tolower(letter & 0xFF));
    if (text.find(task.name) != text.find_first_not_of(" \t|") || is_blank(text)) continue;
    if (found.numbers.size() != count) found = {text, numbers_in(text)};
  }
  if (found.text.empty()) {
    fail(fmt::format("No line of the output begins with the word {}.{}", task.name,
                     is_blank(output) ? " The program printed nothing."
                                      : " The output begins:\n" + quote(output)));
  }
  if (found.numbers.size() != count) {
    fail(fmt::format("This line has {} numbers, but it should have {}: {}.\n{}",
                     found.numbers.size(), count,
                     task.flops == 0 ? "the time and the bandwidth"
                                     : "time, intensity, GFLOP/s reached, roof and share",
                     quote(found.text)));
  }
  if (!std::isfinite(found.ms()) || found.ms() <= 0) {
    fail(
        fmt::format("The first number of this line is the kernel's time, so it must be above 0. "
                    "Is the kernel between the two events, with the start event first? Are enough "
                    "digits printed?\n{}",
                    quote(found.text)));
  }
  return found;
}

inline bool has_only_two_digits(double printed) {
  return numbers_in(fmt::format("{:.2g}", printed))[0] == printed;
}

inline void expect_figure(const Task& task, const std::string& figure, const Line& line,
                          std::size_t position, double expected, const std::string& rule) {
  const double printed = line.numbers[position];
  if (agrees(printed, expected)) return;
  std::string reading;
  if (agrees(printed * 1.0737, expected)) reading = "\nDid you divide by 2^30? Here G means 10^9.";
  const bool is_close = std::abs(printed / expected - 1) < 0.25;
  if (printed == 0 ||
      (is_close && (has_only_two_digits(printed) || has_only_two_digits(line.ms())))) {
    reading = "\nIs every number printed with at least 3 significant digits?";
  }
  if (printed == 0) reading += " Is it the result of an integer division?";
  if (agrees(printed * 1000, expected) || agrees(printed / 1000, expected)) {
    reading = "\nThat is wrong by a factor of 1,000. The times are in milliseconds.";
  }
  fail(fmt::format("The line of {} gives {} as {:.4g}, but it should be {:.4g}: {}.{}", task.name,
                   figure, printed, expected, rule, reading));
}

inline double expect_bandwidth(const std::string& output, double n) {
  const Line copy = line_for(kCopy, output);
  const double bytes = kCopy.bytes * n;
  expect_figure(kCopy, "the bandwidth", copy, 1, bytes / copy.ms() / 1e6,
                fmt::format("it reads and writes {:.0f} bytes in all, in the printed {:.4g} ms",
                            bytes, copy.ms()));
  return copy.numbers[1];
}

inline void expect_positions(const std::string& output, double n, double peak) {
  const double bandwidth = expect_bandwidth(output, n);
  for (const Task& task : kPlacedTasks) {
    const Line line = line_for(task, output);
    const double intensity = static_cast<double>(task.flops) / task.bytes;
    const double reached = task.flops * n / line.ms() / 1e6;
    const double slope = intensity * bandwidth;
    const double roof = std::min(slope, peak);
    expect_figure(task, "the intensity", line, 1, intensity,
                  "count each addition and each multiplication, and divide by the bytes that the "
                  "task needs to read and to write");
    expect_figure(task, "the GFLOP/s reached", line, 2, reached,
                  fmt::format("{:.0f} FLOPs in the printed {:.4g} ms", task.flops * n, line.ms()));
    expect_figure(
        task, "the roof", line, 3, roof,
        fmt::format("the smaller of intensity * bandwidth = {:.4g} * {:.4g}, and the peak "
                    "of {} GFLOP/s",
                    intensity, bandwidth, peak));
    expect_figure(task, "the share", line, 4, 100 * reached / roof,
                  fmt::format("{:.4g} as a percentage of {:.4g}", reached, roof));
    const char* bound = slope < peak ? "memory" : "compute";
    if (agrees(slope, peak) || line.text.find(bound) != std::string::npos) continue;
    fail(
        fmt::format("The line of {} should end with {}-bound, because intensity * bandwidth = "
                    "{:.4g} is {} the peak of {} GFLOP/s.",
                    task.name, bound, slope, slope < peak ? "below" : "above", peak));
  }
}

}  // namespace warpwise::testing
