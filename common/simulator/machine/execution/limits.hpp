/// @file
/// What ends a kernel that would not end by itself.
#pragma once

#include <algorithm>
#include <cstdint>

namespace warpwise::machine {

struct Limits {
  /// How often a graph's loop may run, and how long a chain of kernels that launch each other may
  /// be.
  std::uint64_t launches_in_a_row() const { return std::max<std::uint64_t>(budget / 1000, 1); }

  std::uint64_t budget = 200'000'000;  ///< Steps that may run without any block finishing.
  bool spares_counting_loops = true;   ///< A loop that nears its end renews the budget.
  std::uint64_t printf_bytes = 16 << 20;
  std::uint64_t call_depth = 1024;
};

}  // namespace warpwise::machine
