/// @file
/// Things that CUDA allows a GPU to do but that seldom happen, which a test can ask for.
#pragma once

#include <cstdint>

namespace warpwise::device {

struct Provocation {
  /// Blocks start from the last to the first.
  bool reverses_blocks = false;
  /// Unless 0, at most so many blocks of an ordinary launch run at once.
  std::uint64_t most_resident_blocks = 0;
  /// Unless 0, counts launches down, and the one that makes it 0 is refused.
  int launches_until_refusal = 0;
  /// The same for a kernel that runs and then fails.
  int kernels_until_fault = 0;

  bool refuses_launch() { return strikes(launches_until_refusal); }
  bool fails_kernel() { return strikes(kernels_until_fault); }

  static bool strikes(int& countdown) {
    if (countdown == 0) return false;
    --countdown;
    return countdown == 0;
  }
};

}  // namespace warpwise::device
