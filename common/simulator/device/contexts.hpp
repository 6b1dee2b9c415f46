/// @file
/// Choosing, configuring and resetting a GPU. Each function is about the current one.
#pragma once

#include <optional>

#include "simulator/device/call.hpp"

namespace warpwise::device {

/// In the order of `cudaLimit`, whose other values may be stored too.
enum class Limit : int {
  stack_bytes,
  printf_bytes,
  heap_bytes,
  pending_launches = 4,
  persisting_l2_bytes = 6
};

int device_count(const Call& call);
void select_device(Call& call, int device);

/// Makes another device the current one for a part of one call.
class OnDevice {
 public:
  OnDevice(Call& call, int device) : thread_(call.thread), earlier_(thread_.device) {
    call.require_device(device);
    thread_.device = device;
  }
  OnDevice(const OnDevice&) = delete;
  OnDevice& operator=(const OnDevice&) = delete;
  ~OnDevice() { thread_.device = earlier_; }

 private:
  HostThread& thread_;
  int earlier_;
};

/// Waits for the device, frees its memory and forgets its settings and its errors.
void reset_device(Call& call);

/// The error that sticks to the device if there is one, else this thread's last.
Error last_error(Call& call);

unsigned& device_flags(Call& call);

/// The limits are remembered, but only those of the heap and of pending launches are enforced.
void set_limit(Call& call, Limit limit, std::size_t value);
std::optional<std::size_t> limit_of(Call& call, Limit limit);

void enable_peer_access(Call& call, int peer);
void disable_peer_access(Call& call, int peer);

}  // namespace warpwise::device
