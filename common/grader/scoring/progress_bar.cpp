#include "grader/scoring/progress_bar.hpp"

#include <fmt/format.h>

#include <cmath>

#include "runner/views/terminal.hpp"

namespace warpwise::grader {

std::string time_left(std::size_t done, std::size_t total, double seconds_so_far) {
  if (done < 2 || done == total || seconds_so_far < 2) return "";
  const double seconds =
      seconds_so_far * static_cast<double>(total - done) / static_cast<double>(done);
  if (seconds < 90) return fmt::format(", about {} s left", 5 * std::ceil(seconds / 5));
  return fmt::format(", about {} min left", std::round(seconds / 60));
}

ProgressBar::ProgressBar(std::string label, std::size_t total)
    : label_(std::move(label)), total_(total), interactive_(Terminal::of(stderr).interactive) {}

ProgressBar::~ProgressBar() {
  if (interactive_ && !label_.empty()) std::fputc('\n', stderr);
}

void ProgressBar::show(std::size_t done) {
  const std::size_t cells = kCells * done / total_;
  if (label_.empty() || (!interactive_ && cells == shown_cells_)) return;
  shown_cells_ = cells;
  const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start_;
  fmt::print(stderr, "{}{} [{}{}] {} of {}{}{}", interactive_ ? "\r" : "", label_,
             std::string(cells, '#'), std::string(kCells - cells, '-'), done, total_,
             time_left(done, total_, spent.count()), interactive_ ? "\x1b[K" : "\n");
}

}  // namespace warpwise::grader
