/// @file
/// The current device's limits. They are rounded and refused as on an H100, but only those of the
/// heap and of pending launches are enforced.
#pragma once

#include "simulator/device/call.hpp"

namespace warpwise::device {

/// In the order of `CUlimit`, with which `cudaLimit` begins.
enum class Limit : int {
  stack_bytes,
  printf_bytes,
  heap_bytes,
  sync_depth,
  pending_launches,
  l2_fetch_bytes,
  persisting_l2_bytes,
  shared_bytes,
};

void set_limit(Call& call, Limit limit, std::size_t value);
std::size_t limit_of(Call& call, Limit limit);

}  // namespace warpwise::device
