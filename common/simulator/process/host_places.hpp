/// @file
/// Finds the line of the user's host code that called the runtime, or that crashed.
#pragma once

#include <string_view>

#include "simulator/events/events.hpp"

namespace warpwise::process {

/// The present call stack. In a signal handler, pass the address of the interrupted instruction.
const events::Place* host_place(const void* interrupted = nullptr);

/// Whether a function on the stack is in a library's header whose path has `folder` in it.
bool is_called_from_library(std::string_view folder, const void* interrupted);

}  // namespace warpwise::process
