/// @file
/// The frames on the calling thread's stack, and the local variables in them.
#pragma once

#include <cstdint>
#include <optional>

#include "simulator/device/host_state.hpp"

namespace warpwise::process {

/// The memory of one function that has been called and has not returned.
struct StackFrame {
  std::uint64_t begin = 0, end = 0;
  std::uintptr_t function = 0;    ///< 0 for the unused part of the stack.
  std::uintptr_t resumes_at = 0;  ///< In the function.
  std::uintptr_t returns_to = 0;

  /// Whether this may be the same call as `other`, or a later one with the same variables. The
  /// rarely used code of a function counts as another function, but returns to the same place.
  bool may_be(const StackFrame& other) const {
    return end == other.end && (function == other.function || returns_to == other.returns_to);
  }
};

/// Nothing if the address is elsewhere, or if the stack cannot be followed that far.
std::optional<StackFrame> stack_frame_holding(std::uint64_t address);

/// A variable that is in scope. Only code that was compiled with `-g -fstack-reuse=none` has any.
std::optional<device::HostObject> local_variable_holding(const StackFrame& frame,
                                                         std::uint64_t address);

}  // namespace warpwise::process
