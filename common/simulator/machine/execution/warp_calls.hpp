/// @file
/// Whether the lanes that meet in a shuffle, vote, match, reduction or `__syncwarp` agree.
#pragma once

#include <optional>

#include "simulator/machine/execution/warp.hpp"

namespace warpwise::machine {

/// All running lanes that a mask names must call the same function with the same mask. They may do
/// so on different lines.
class WarpCalls {
 public:
  explicit WarpCalls(const Warp& warp) : warp_(warp) {}

  /// `lanes` of the selected path are at `op`.
  void add(const Op& op, LaneMask lanes) {
    present_ |= lanes;
    for (const int lane : Lanes{lanes})
      calls_[lane] = {&op, warp_.at(op), static_cast<LaneMask>(warp_.get(op.in[0], lane))};
  }

  /// The first of `lanes` whose mask names a lane that has been added with another call.
  std::optional<events::BadWarpCall> first_disagreement(LaneMask lanes) const {
    for (LaneMask rest = lanes; rest != 0;) {
      const int lane = first_lane(rest);
      const Call& own = calls_[lane];
      for (const int rival : Lanes{own.mask & present_}) {
        const Call& other = calls_[rival];
        const bool same_function =
            own.op->variant == other.op->variant && own.op->lane == other.op->lane;
        if (same_function && ((own.mask ^ other.mask) & warp_.running_lanes()) == 0) continue;
        using events::BadWarpCall;
        return BadWarpCall{same_function ? BadWarpCall::other_mask : BadWarpCall::other_function,
                           own.at,
                           lane,
                           own.mask,
                           rival,
                           other.mask,
                           other.at.place};
      }
      rest &= ~(own.mask | lane_bit(lane));
    }
    return std::nullopt;
  }

 private:
  struct Call {
    const Op* op = nullptr;
    events::WarpAt at;
    LaneMask mask = 0;
  };

  const Warp& warp_;
  LaneMask present_ = 0;
  PerLane<Call> calls_;
};

}  // namespace warpwise::machine
