#include "simulator/device/contexts.hpp"

#include "simulator/device/system.hpp"

namespace warpwise::device {
namespace {

// An H100 sets aside up to ten equal parts of its L2 cache, and three at first.
std::size_t l2_part(const Call& call) { return call.profile().persisting_l2_bytes() / 10; }

void set_heap_limit(Call& call, std::size_t bytes) {
  machine::Heap& heap = call.context().heap;
  call.require(!heap.exists(),
               "a kernel that uses malloc, free, new or delete has already been launched. Set the "
               "size of the heap before the first launch");
  heap.set_limit(bytes);
}

}  // namespace

int device_count(const Call& call) { return call.system.settings.devices; }

void select_device(Call& call, int device) {
  set_current_context(call, primary_context(call, device));
  give_runtime_a_context(call);
}

void reset_device(Call& call) {
  reset_primary_context(call, call.device_number());
  call.thread.last_error = Error::none;
}

Error last_error(Call& call) {
  return call.context().host_saw_fault ? call.context().fault : call.thread.last_error;
}

unsigned& device_flags(Call& call) { return call.context().flags; }

void set_limit(Call& call, Limit limit, std::size_t value) {
  if (limit == Limit::heap_bytes) return set_heap_limit(call, value);
  if (limit == Limit::persisting_l2_bytes) {
    const std::size_t most = call.profile().persisting_l2_bytes(), part = l2_part(call);
    call.require(value <= most, "the device can set aside at most " + std::to_string(most) +
                                    " bytes of its L2 cache");
    if (value != 0) value = (value + part - 1) / part * part;
  }
  call.context().limits[limit] = value;
}

std::optional<std::size_t> limit_of(Call& call, Limit limit) {
  if (limit == Limit::heap_bytes) return call.context().heap.limit();
  const auto found = call.context().limits.find(limit);
  if (found != call.context().limits.end()) return found->second;
  if (limit == Limit::persisting_l2_bytes) return 3 * l2_part(call);
  return std::nullopt;
}

void enable_peer_access(Call& call, int peer) {
  call.require_device(peer);
  call.require(peer != call.device_number(), "a device is not its own peer", Error::invalid_device);
  if (!call.context().peers.insert(peer).second) Call::fail(Error::peer_access_already_enabled);
}

void disable_peer_access(Call& call, int peer) {
  if (call.context().peers.erase(peer) == 0) Call::fail(Error::peer_access_not_enabled);
}

}  // namespace warpwise::device
