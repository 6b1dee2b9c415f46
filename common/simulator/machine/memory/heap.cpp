#include "simulator/machine/memory/heap.hpp"

#include <algorithm>
#include <new>

namespace warpwise::machine {
namespace {

std::uint64_t footprint(std::uint64_t bytes) { return (bytes + 15) / 16 * 16 + 16; }

}  // namespace

bool Heap::set_limit(std::uint64_t bytes, std::uint64_t room) {
  if (exists_ || bytes > room) return false;
  limit_ = bytes;
  return true;
}

Allocation* Heap::allocate(Memory& memory, std::uint64_t bytes, const events::Place* place,
                           int device) {
  create();
  if (bytes > limit_ || used_ + footprint(bytes) > limit_) {
    refusal_ = {.place = place, .bytes = bytes, .limit = limit_};
    return nullptr;
  }
  try {
    Allocation& block = memory.allocate(events::BufferKind::global, bytes, place, device);
    block.buffer.is_from_heap = true;
    used_ += footprint(bytes);
    return &block;
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

void Heap::take_back(const events::Buffer& block) {
  used_ -= std::min(used_, footprint(block.size));
}

}  // namespace warpwise::machine
