/// @file
/// Grades and feedback in the files that a learning platform imports.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "grader/gradebook/roster.hpp"
#include "grader/results/grade_sheet.hpp"

namespace warpwise::grader {

struct Upload {
  std::map<std::string, std::string> files;  ///< Names and contents.
  std::vector<std::string> remarks;          ///< What to know before uploading them.
};

/// `column` names the gradebook's column, or is empty. `roster` has no people if none was given.
Upload make_upload(Platform platform, const GradeSheet& sheet, const Roster& roster,
                   const std::string& column);

}  // namespace warpwise::grader
