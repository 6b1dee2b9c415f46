/// @file
/// Decides whose work each submission is.
#pragma once

#include <vector>

#include "grader/gradebook/roster.hpp"
#include "grader/submissions/students.hpp"

namespace warpwise::grader {

/// Everyone on the roster, with their entries, and then the submissions that are not certainly
/// anyone's. Those have a `doubt`, as has each person whose work they may be.
std::vector<Student> match_to_roster(const std::vector<Student>& handed, const Roster& roster);

}  // namespace warpwise::grader
