/// @file
/// What to do about those of nvcc's errors that learners often meet and that do not say.
#pragma once

#include <string>

namespace warpwise::runner {

/// `message`, followed by a line of advice if there is one for it.
std::string with_compile_advice(std::string message);

}  // namespace warpwise::runner
