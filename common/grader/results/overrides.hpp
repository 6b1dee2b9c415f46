/// @file
/// Scores that the instructor has corrected: overrides.json in the record book.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/results/grade_sheet.hpp"

namespace warpwise::grader {

struct Override {
  std::string student;  ///< After read_overrides(), exactly a Student's name.
  std::string lesson;   ///< Its full name. Empty for the student's total.
  double score = 0;
  std::string reason;
  std::optional<double> computed;  ///< The score that was corrected, if the file says.
};

/// None if there is no such file. Throws CommandError for anything in it that is not understood.
std::vector<Override> read_overrides(const fs::path& file, const Course& course,
                                     const std::vector<Student>& students);

/// Returns a sentence on each.
std::vector<std::string> apply_overrides(const std::vector<Override>& overrides, GradeSheet& sheet);

/// The text of a file with just these.
std::string overrides_document(const std::vector<Override>& overrides);

}  // namespace warpwise::grader
