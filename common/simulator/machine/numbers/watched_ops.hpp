/// @file
/// The ops that may give NaN or infinity, or divide an integer by zero, are watched as they run.
#pragma once

#include "simulator/machine/binding/op.hpp"

namespace warpwise::machine {

class Binder;

/// Gives each op of the binder's routine its NumberRole, and those of interest the kind `watched`.
void watch_numbers(Binder& binder);

/// Runs such an op. It may start its block's NumberTrace.
void run_watched(Warp& warp, const Op& op, LaneMask lanes);

}  // namespace warpwise::machine
