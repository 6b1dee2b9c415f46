/// @file
/// Finds the line of the user's host code that called the runtime, or that crashed.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "simulator/events/events.hpp"

namespace warpwise::process {

/// The present call stack. In a signal handler, pass the address of the interrupted instruction.
const events::Place* host_place(const void* interrupted = nullptr);
/// A call stack as backtrace() gave it.
const events::Place* place_of_stack(const std::vector<void*>& frames);

class DebugLines;

/// An instruction of the program or one of its own libraries.
struct UsersCode {
  DebugLines* lines = nullptr;  ///< Null for any other instruction.
  std::uintptr_t address = 0;   ///< In the file.
};
UsersCode users_code_at(const void* instruction);

/// Whether a function on the stack is in a library's header whose path has `folder` in it.
bool is_called_from_library(std::string_view folder, const void* interrupted);

}  // namespace warpwise::process
