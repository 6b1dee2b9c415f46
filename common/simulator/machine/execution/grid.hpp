/// @file
/// What all blocks of a running kernel share.
#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "simulator/machine/execution/launch.hpp"
#include "simulator/machine/execution/loop_watch.hpp"

namespace warpwise::machine {

/// Thrown to end the kernel, after the reason has been announced.
struct KernelStopped {
  Ending ending;
};

class Grid {
 public:
  Grid(Environment& shared_environment, const Launch& running_launch);

  /// Runs blocks one after another, and several side by side only when one polls for another.
  void run();

  /// Numbers `origin`. One line and buffer have one number, whose offset is the latest.
  u32 remember(const events::Origin& origin);
  events::Origin origin(u32 number) const {
    return origins_[number < origins_.size() ? number : 0];
  }
  /// Spends further steps of the budget on an instruction that is simulated lane by lane.
  void charge(u64 extra) { charged_ += extra; }
  bool is_over_budget() const { return steps() - at_last_renewal_ > environment.limits.budget; }
  /// Watching costs time, so it begins only when no block has finished for half of the budget.
  bool watches_loops() const {
    return steps() - at_last_finish_ > environment.limits.budget / 2 &&
           environment.limits.spares_counting_loops;
  }
  void renew_budget() { at_last_renewal_ = steps(); }

  Environment& environment;
  const Launch& launch;
  const bool tracks_definedness;
  const bool announces_repeats;
  u64 instructions = 0, thread_instructions = 0, longest_warp_instructions = 0;
  events::Buffer parameter_buffer, dynamic_shared;
  Storage parameters;
  LoopWatch loop_watch;

 private:
  u64 steps() const { return instructions + charged_; }

  std::vector<std::uint8_t> parameter_bytes_;
  std::vector<events::Origin> origins_;
  std::map<std::tuple<const events::Place*, const events::Buffer*, bool>, u32> origin_numbers_;
  u64 charged_ = 0;
  u64 at_last_finish_ = 0, at_last_renewal_ = 0;
};

}  // namespace warpwise::machine
