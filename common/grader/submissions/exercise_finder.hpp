/// @file
/// Decides which of a student's files answers which lesson or practice problem.
#pragma once

#include <string>
#include <vector>

#include "grader/submissions/submission.hpp"

namespace warpwise::grader {

struct Answer {
  /// `missing`, `ambiguous` or `unreadable` if there is nothing to grade; else empty.
  std::string lack;
  std::string message;  ///< The cause of that.
  std::string file;
  std::string text;
  std::string replaced;  ///< The files of earlier attempts, or empty.
  std::string doubt;     ///< Why this may not be the file that the student meant, or empty.
};

/// A file that does not say what it answers is taken only if `lesson` is the `only_one` that is
/// graded.
Answer find_answer(const Submission& submission, const Lesson& lesson, bool only_one);

}  // namespace warpwise::grader
