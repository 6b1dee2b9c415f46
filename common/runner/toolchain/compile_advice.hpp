/// @file
/// What to do about the compiler's and linker's errors that learners often meet.
#pragma once

#include <string>

#include "report/report.hpp"

namespace warpwise::runner {

/// `message`, followed by a line of advice if there is one for it.
std::string with_compile_advice(std::string message);

/// `failure` of Program, with the advice that suits an answer to a lesson.
report::Finding with_build_advice(report::Finding failure);

/// Adds what to do, for an answer that must be a whole program.
report::Finding with_program_advice(report::Finding failure);

}  // namespace warpwise::runner
