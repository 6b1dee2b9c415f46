/// @file
/// What a class got wrong, as one HTML page that needs no other file.
#pragma once

#include <string>

#include "grader/results/grade_sheet.hpp"

namespace warpwise::grader {

std::string class_page(const GradeSheet& sheet);

}  // namespace warpwise::grader
