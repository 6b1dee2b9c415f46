/// @file
/// Finds the managed memory that nothing has written. The host's writes are not seen, but a page
/// that nobody has touched does not exist yet.
#pragma once

#include <vector>

#include "simulator/machine/memory/memory.hpp"

namespace warpwise::machine {

class FreshMemory {
 public:
  explicit FreshMemory(Memory& memory) : memory_(memory) {}

  void add(const Allocation& allocation) {
    constexpr std::uint64_t kLargestWatched = 64 << 20;
    if (memory_.tracks_writes() && allocation.buffer.size <= kLargestWatched)
      fresh_.push_back({allocation.buffer.address});
  }

  /// While it lives, untouched pages count as never written. The host must not run meanwhile.
  class Watch {
   public:
    explicit Watch(FreshMemory& fresh);
    Watch(const Watch&) = delete;
    Watch& operator=(const Watch&) = delete;
    ~Watch();

   private:
    std::vector<Allocation*> watched_;
  };

 private:
  struct Entry {
    std::uint64_t address;
    int launches_left = 16;  ///< Or every launch would pay for every buffer that is never used.
  };

  Memory& memory_;
  std::vector<Entry> fresh_;
};

}  // namespace warpwise::machine
