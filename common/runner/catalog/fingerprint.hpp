/// @file
/// What ties a pass to the answer that earned it.
#pragma once

#include <string>

#include "runner/catalog/lesson.hpp"

namespace warpwise::runner {

/// Covers the answer, and the contract without its comments and spacing. Line endings do not count.
std::string fingerprint(const Lesson& lesson, const std::string& answer);

/// Also true of a fingerprint that the first release stored. That covered the contract's comments,
/// so a lesson whose contract has been reworded keeps the old text as Lesson::first_contract().
bool is_fingerprint_of(const std::string& stored, const Lesson& lesson, const std::string& answer);

}  // namespace warpwise::runner
