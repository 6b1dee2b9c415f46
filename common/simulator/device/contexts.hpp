/// @file
/// Choosing, configuring and resetting a GPU. Each function is about the current one.
#pragma once

#include "simulator/device/call.hpp"

namespace warpwise::device {

/// In the order of `cudaFuncCache`.
enum class CachePreference { none, shared, l1, equal };

/// Fails unless `number` is one.
CachePreference cache_preference_of(Call& call, int number);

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

/// Waits for the device, frees its memory and forgets its settings.
void reset_device(Call& call);
/// Fails if the device was reset after a kernel had failed.
void require_available(Call& call);

unsigned device_flags(Call& call);
void set_device_flags(Call& call, unsigned flags);

CachePreference device_cache_preference(Call& call);
void set_device_cache_preference(Call& call, int number);

void enable_peer_access(Call& call, int peer, unsigned flags = 0);
void disable_peer_access(Call& call, int peer);

}  // namespace warpwise::device
