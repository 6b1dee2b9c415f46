/// @file
/// How much memory is left before the kernel begins to kill processes.
#pragma once

#include <optional>
#include <string_view>

#include "runner/system/files.hpp"

namespace warpwise::runner {

/// The number on the line that begins with `label`, in a file such as `/proc/meminfo`.
std::optional<std::size_t> number_after(std::string_view text, std::string_view label);

/// Whether the machine, or a control group that this process is in, has nearly run out of memory.
/// A cache of files does not count as used. `root` holds `proc` and `sys`.
bool memory_is_nearly_full(const fs::path& root = "/");

}  // namespace warpwise::runner
