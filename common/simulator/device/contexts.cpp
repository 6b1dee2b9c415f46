#include "simulator/device/contexts.hpp"

#include <bit>

#include "simulator/device/graphs/capture.hpp"
#include "simulator/device/system.hpp"

namespace warpwise::device {

CachePreference cache_preference_of(Call& call, int number) {
  call.require(number >= 0 && number <= static_cast<int>(CachePreference::equal),
               "its preference is not a cudaFuncCache");
  return static_cast<CachePreference>(number);
}

int device_count(const Call& call) { return call.system.settings.devices; }

void select_device(Call& call, int device) {
  set_current_context(call, primary_context(call, device));
  require_available(call);
  give_runtime_a_context(call);
}

void reset_device(Call& call) { reset_primary_context(call, call.device_number()); }

void require_available(Call& call) {
  call.require(call.context().fault_before_reset == Error::none,
               "a kernel failed before the device was reset. A reset does not cure such an error, "
               "so the program has to be started again",
               Error::devices_unavailable);
}

unsigned device_flags(Call& call) {
  constexpr unsigned kMapsHostMemory = 8;
  const bool was_reset =
      call.thread.context && !call.system.named_contexts.at(call, call.thread.context).is_active;
  return call.context().flags | (was_reset ? 0 : kMapsHostMemory);
}

void set_device_flags(Call& call, unsigned flags) {
  constexpr unsigned kSchedules = 7, kKept = 0x9F, kKnown = 0xFF;
  call.require(flags <= kKnown, "its flags are unknown");
  call.require(std::popcount(flags & kSchedules) <= 1, "its flags name several ways to wait");
  require_available(call);
  give_runtime_a_context(call);
  call.context().flags = flags & kKept;
}

CachePreference device_cache_preference(Call& call) { return call.context().cache_preference; }

void set_device_cache_preference(Call& call, int number) {
  forbid_if_unsafe_in_capture(call);
  call.context().cache_preference = cache_preference_of(call, number);
}

void enable_peer_access(Call& call, int peer, unsigned flags) {
  call.require_device(peer);
  call.require(flags == 0, "its flags are not 0");
  call.require(peer != call.device_number(), "a device is not its own peer",
               Error::peer_access_unsupported);
  if (!call.context().peers.insert(peer).second) Call::fail(Error::peer_access_already_enabled);
}

void disable_peer_access(Call& call, int peer) {
  call.require_device(peer);
  forbid_if_unsafe_in_capture(call);
  if (call.context().peers.erase(peer) == 0) Call::fail(Error::peer_access_not_enabled);
}

}  // namespace warpwise::device
