/// @file
/// A bar on standard error, with an estimate of the time that is left.
#pragma once

#include <chrono>
#include <string>

#include "grader/runner_names.hpp"

namespace warpwise::grader {

/// `, about 12 min left`, if the rest takes as long as what is done. Empty if it is too early to
/// say, or all is done.
std::string time_left(std::size_t done, std::size_t total, double seconds_so_far);

class ProgressBar {
 public:
  /// Without a label, nothing is shown.
  ProgressBar(std::string label, std::size_t total);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  /// In a log, a line for each cell.
  void show(std::size_t done);

 private:
  static constexpr std::size_t kCells = 20;
  std::string label_;
  std::size_t total_;
  bool interactive_;
  std::size_t shown_cells_ = kCells;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace warpwise::grader
