/// @file
/// What a program tells a user who is waiting for it. None of this is part of a report.
#pragma once

#include <string_view>

namespace warpwise::report {

/// Set by `sim` and `exec`. The simulator then sends progress lines, and answers Ctrl-C.
inline constexpr const char* kAttendedVariable = "WARPWISE_ATTENDED";

/// Begins a line among the records whose rest says, in words, how far the running kernel is.
inline constexpr std::string_view kProgressPrefix = "progress ";

}  // namespace warpwise::report
