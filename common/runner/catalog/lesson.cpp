#include "runner/catalog/lesson.hpp"

#include <fmt/format.h>

#include "runner/system/error.hpp"
#include "runner/system/text.hpp"

namespace warpwise::runner {

bool Lesson::has_solution() const {
  std::error_code error;
  return fs::exists(solution(), error);
}

fs::path Lesson::require_solution() const {
  if (has_solution()) return solution();
  throw CommandError(kExitUsage, fmt::format("this copy of the course has no solution to {1}.\n"
                                             "./course hint {0} and ./course explain {0} can help.",
                                             number(), mention()));
}

std::string Lesson::title() const {
  for (const std::string& line : split_lines(try_read_file(page()).value_or(""))) {
    if (line.starts_with("# ")) return trim(line.substr(2));
  }
  return label();
}

std::string Lesson::difficulty() const {
  for (const std::string& line : split_lines(try_read_file(page()).value_or(""))) {
    for (const std::string word : {"easy", "medium", "hard"}) {
      if (line.starts_with("Difficulty: " + word)) return word;
    }
  }
  return "";
}

std::vector<std::string> Lesson::hints() const {
  std::vector<std::string> sections;
  for (const std::string& line : split_lines(read_file(file("lessons", "hints.md")))) {
    if (line.starts_with("## Hint")) {
      sections.emplace_back();
    } else if (!sections.empty()) {
      sections.back() += line + '\n';
    }
  }
  return sections;
}

}  // namespace warpwise::runner
