/// @file
/// Writes a class's grades to the files that people and platforms read.
#pragma once

#include <string>
#include <vector>

#include "grader/gradebook/roster.hpp"
#include "grader/results/grade_sheet.hpp"
#include "grader/scoring/record_book.hpp"
#include "runner/judge/grading_options.hpp"

namespace warpwise::grader {

inline constexpr const char* kOverridesFile = "overrides.json";

/// Then prints `remarks`, what else the instructor should know, and where the files are.
void publish_grades(const Course& course, const GradeOptions& options, const RecordBook& book,
                    const Roster& roster, GradeSheet& sheet, std::vector<std::string> remarks);

}  // namespace warpwise::grader
