/// @file
/// The rarer events by which threads order their accesses, or fail to.
#pragma once

#include "simulator/events/events.hpp"

namespace warpwise::events {

/// A fence, the release before an access, or the acquire after one.
struct Fence {
  WarpAt at;
  LaneMask lanes = 0;
  Scope scope = Scope::device;
  bool releases = true;
  bool acquires = true;
};

/// `bar.arrive`: lanes count towards a barrier, and do not wait for it.
struct BarrierArrival {
  WarpAt at;
  LaneMask lanes = 0;
  int number = 0;
};

/// A shuffle, vote, match, reduction or `__syncwarp` whose result is undefined.
struct BadWarpCall {
  enum Fault { caller_left_out, other_mask, other_function, odd_width };
  Fault fault = caller_left_out;
  WarpAt at;
  int lane = 0;
  LaneMask mask = 0;
  int rival = 0;  ///< A lane of `mask` that makes another call.
  LaneMask rival_mask = 0;
  const Place* rival_place = nullptr;
};

}  // namespace warpwise::events
