/// @file
/// Reads from a file's path and heading which lesson or practice problem it answers.
#pragma once

#include <string>
#include <vector>

#include "grader/submissions/submission.hpp"

namespace warpwise::grader {

/// `exercise.cu` as people and platforms rename it, or a CUDA file named after one of `exercises`.
bool is_exercise_name(const std::vector<Lesson>& exercises, const std::string& name);

/// `15` or `15a`, or empty if the file does not say. `exercises` are all of the course's, but a
/// practice problem is recognised even if they lack it: it is `15?` if only its lesson is certain.
std::string number_answered(const std::vector<Lesson>& exercises, const HandedFile& file);

/// `15`, for any of `15`, `15a` and `15?`.
std::string lesson_number(const std::string& number);

}  // namespace warpwise::grader
