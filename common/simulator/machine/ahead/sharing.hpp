/// @file
/// How a kernel's blocks are shared among the host's cores. It changes nothing but the speed.
#pragma once

#include <cstdint>

namespace warpwise::machine {

struct Sharing {
  std::uint64_t threads = 1;
  /// The work that a thread takes at a time. It outweighs the start of a thread, and what it leaves
  /// in a journal still fits a cache.
  std::uint64_t steps_per_scout = 300'000;
};

}  // namespace warpwise::machine
