#include "simulator/device/limits.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "simulator/device/graphs/capture.hpp"
#include "simulator/device/system.hpp"

namespace warpwise::device {
namespace {

std::size_t in_whole(std::size_t unit, std::size_t bytes) {
  return bytes == 0 ? 0 : (bytes + unit - 1) / unit * unit;
}

// An H100 sets aside up to ten equal parts of its L2 cache, and three at first.
std::size_t l2_part(const Call& call) { return call.profile().persisting_l2_bytes() / 10; }

void require_at_most(Call& call, std::size_t value, std::size_t most) {
  call.require(value <= most, fmt::format("this limit can be at most {}", most));
}

void require_known(Call& call, Limit limit) {
  call.require(limit >= Limit::stack_bytes && limit <= Limit::shared_bytes,
               "there is no such limit");
  call.require(limit != Limit::sync_depth || call.profile().major < 9,
               "this device's kernels cannot wait for their children", Error::unsupported_limit);
}

void set_heap_limit(Call& call, std::size_t bytes) {
  machine::Heap& heap = call.context().heap;
  call.require(!heap.exists(),
               "a kernel that uses malloc, free, new or delete has already been launched. Set the "
               "size of the heap before the first launch");
  heap.set_limit(bytes);
}

std::size_t accepted_value(Call& call, Limit limit, std::size_t value) {
  call.require(limit != Limit::shared_bytes, "this limit can only be read", Error::not_permitted);
  switch (limit) {
    case Limit::stack_bytes:
      require_at_most(call, value, 512 << 10);
      return in_whole(16, value);
    case Limit::printf_bytes:
      call.require(!call.context().has_printed,
                   "a kernel has already called printf. Set this limit before the first launch");
      return in_whole(256, std::clamp<std::size_t>(value, 512 << 10, 1U << 31));
    case Limit::pending_launches:
      return std::max<std::size_t>(value, 32);
    case Limit::l2_fetch_bytes:
      require_at_most(call, value, 128);
      return value;
    case Limit::persisting_l2_bytes:
      require_at_most(call, value, call.profile().persisting_l2_bytes());
      return in_whole(l2_part(call), value);
    default:
      return value;
  }
}

std::size_t first_value(const Call& call, Limit limit) {
  const cards::Profile& profile = call.profile();
  switch (limit) {
    case Limit::stack_bytes:
      return 1 << 10;
    case Limit::printf_bytes:
      return std::max(1 << 20, 32 * profile.multiprocessors * profile.threads_per_multiprocessor);
    case Limit::sync_depth:
      return 2;
    case Limit::pending_launches:
      return 2048;
    case Limit::l2_fetch_bytes:
      return 64;
    case Limit::persisting_l2_bytes:
      return 3 * l2_part(call);
    default:
      return profile.shared_per_block_opt_in;
  }
}

}  // namespace

void set_limit(Call& call, Limit limit, std::size_t value) {
  forbid_if_unsafe_in_capture(call);
  require_known(call, limit);
  if (limit == Limit::heap_bytes) return set_heap_limit(call, value);
  const std::size_t accepted = accepted_value(call, limit, value);
  call.context().limits[limit] = accepted;
}

std::size_t limit_of(Call& call, Limit limit) {
  require_known(call, limit);
  if (limit == Limit::heap_bytes) return call.context().heap.limit();
  const auto found = call.context().limits.find(limit);
  return found == call.context().limits.end() ? first_value(call, limit) : found->second;
}

}  // namespace warpwise::device
