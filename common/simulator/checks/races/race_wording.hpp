/// @file
/// The finding for a race between two threads.
#pragma once

#include "simulator/checks/finding_log.hpp"
#include "simulator/checks/races/happens_before.hpp"

namespace warpwise::checks {

/// What is wrong with two threads' accesses to the same bytes.
enum class Flaw {
  none,
  unordered,
  readers_fence,      ///< A flag hands the value over, but no fence follows the read of the flag.
  unfenced_volatile,  ///< A flag seems to hand a volatile value over, with no fence before it.
  narrow_atomic,      ///< An atomic whose scope is its block meets another block's access.
  lockstep,           ///< Lanes pass values through volatile shared memory with no `__syncwarp`.
};

struct Race {
  struct Side {
    std::uint64_t thread = 0;
    const events::Place* place = nullptr;
    const events::Place* call = nullptr;  ///< Of the inlined function that `place` is in.
    bool writes = false;
    events::Strength strength = events::Strength::plain;
  };

  bool spans_blocks() const { return (earlier.thread ^ later.thread) >> kThreadBits != 0; }
  bool spans_warps() const { return (earlier.thread ^ later.thread) >= events::kWarpSize; }

  Flaw flaw = Flaw::unordered;
  Side earlier, later;
  const events::Buffer* buffer = nullptr;
  std::uint64_t offset = 0;
  int element_bytes = 0;
  bool is_harmless = false;  ///< It is worth only a warning, as is the same value stored twice.

  /// @name What the threads did instead of synchronising. Each place may be null.
  /// @{
  const events::Place* barrier = nullptr;          ///< The later thread's last, of its whole block.
  const events::Place* partial_barrier = nullptr;  ///< One since then, of some warps.
  const events::Place* signal = nullptr;  ///< Where it may have waited for the earlier one.
  bool signal_swaps = false;              ///< That is an `atomicCAS` or an `atomicExch`.
  events::Fence fence;                    ///< In the earlier thread's block, after its access.
  /// @}
};

Draft describe_race(const events::KernelStart& kernel, const Race& race);

}  // namespace warpwise::checks
