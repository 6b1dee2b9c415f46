/// @file
/// The part of a device's memory from which kernels allocate.
#pragma once

#include <optional>

#include "simulator/machine/memory/memory.hpp"

namespace warpwise::machine {

/// It only keeps count. Each block is an Allocation of its own, so that its bounds are checked.
class Heap {
 public:
  /// `cudaLimitMallocHeapSize`
  std::uint64_t limit() const { return limit_; }
  /// Rounds as a card does. Only before the heap exists.
  void set_limit(std::uint64_t bytes);
  /// A kernel that uses the heap is launched, so the limit cannot change any more.
  void create() { exists_ = true; }
  bool exists() const { return exists_; }

  /// Null if the heap has no room.
  Allocation* allocate(Memory& memory, std::uint64_t bytes, const events::Place* place, int device);
  /// Call before a block is released.
  void take_back(const events::Buffer& block);

  /// The latest request for which it had no room.
  const std::optional<events::HeapRefusal>& refusal() const { return refusal_; }

 private:
  std::uint64_t limit_ = 8 << 20;
  std::uint64_t used_ = 0;  // In pieces of the smallest size.
  bool exists_ = false;
  std::optional<events::HeapRefusal> refusal_;
};

}  // namespace warpwise::machine
