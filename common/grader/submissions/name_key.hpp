/// @file
/// A name without what differs between a roster and a file name.
#pragma once

#include <string>

#include "grader/runner_names.hpp"

namespace warpwise::grader {

/// Only the letters and digits, in lower case and without accents: `Étu-Dïant A` is `etudianta`.
std::string name_key(const std::string& name);

}  // namespace warpwise::grader
