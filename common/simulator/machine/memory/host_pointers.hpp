/// @file
/// How a pointer to host memory got into a kernel.
#pragma once

#include "simulator/machine/execution/warp.hpp"

namespace warpwise::machine {

/// `op` has just tried to use the host's `address`. This is slow.
events::PointerRoute route_of_host_pointer(const Warp& warp, const Op& op, u64 address);

}  // namespace warpwise::machine
