/// @file
/// Finds the scores that someone has changed in the CSV, which the next run replaces.
#pragma once

#include <string>
#include <vector>

#include "grader/results/overrides.hpp"

namespace warpwise::grader {

/// The overrides, without reasons, that would keep each score which differs between `written` and
/// `found`, and which `sheet` does not have anyway. Throws CommandError if one is not a table.
std::vector<Override> edited_scores(const std::string& written, const std::string& found,
                                    const GradeSheet& sheet);

}  // namespace warpwise::grader
