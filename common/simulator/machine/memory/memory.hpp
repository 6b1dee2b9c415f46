/// @file
/// The address space that the host and all simulated devices share.
#pragma once

#include <array>
#include <atomic>
#include <deque>
#include <map>
#include <memory>
#include <vector>

#include "simulator/machine/memory/storage.hpp"

namespace warpwise::machine {

struct Allocation {
  events::Buffer buffer;
  Storage storage;
  int device = 0;
  bool is_freed = false;
  bool is_borrowed = false;  ///< Host memory that the program registered.
  bool may_revive = false;   ///< A graph allocates it anew in every launch.
  bool is_promised = false;  ///< By a graph that has not been launched yet.
  /// Bit n: its pool or graph lets device n use it. Only for stream-ordered memory.
  std::uint32_t granted_devices = 0;
  /// The addresses that are blamed on this allocation: itself and a wide gap on either side.
  std::uint64_t claim_begin = 0, claim_end = 0;
  Pages data, state;
};

/// Device addresses lie in host pages that allow no access, so a host that follows one faults.
/// Addresses are never reused, so a stale pointer is always recognised.
class Memory {
 public:
  explicit Memory(bool tracks_writes) : tracks_writes_(tracks_writes) {}
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  ~Memory();

  /// `place` is null for a variable. @throws std::bad_alloc
  Allocation& allocate(events::BufferKind kind, std::uint64_t size, const events::Place* place,
                       int device = 0, std::uint64_t alignment = 1);
  /// Moves the end of a device buffer, within the size that it was allocated with.
  void resize(Allocation& allocation, std::uint64_t size);
  /// Makes existing host memory visible to kernels.
  Allocation& borrow(void* host, std::uint64_t size, const events::Place* place);
  void release(Allocation& allocation, const events::Place* place);
  /// Gives a freed allocation fresh memory at its old address.
  void revive(Allocation& allocation);

  /// The allocation, live or freed, that claims `address`. Several threads may call this.
  Allocation* nearest(std::uint64_t address) const {
    std::atomic<Allocation*>& entry = recent_[(address >> 20) % recent_.size()];
    Allocation* recent = entry.load(std::memory_order_relaxed);
    if (!recent || address < recent->claim_begin || address >= recent->claim_end) {
      recent = search(address);
      entry.store(recent, std::memory_order_relaxed);
    }
    return recent;
  }
  /// The live allocation that holds the byte at `address`.
  Allocation* holding(std::uint64_t address);
  /// Whether `address` lies in the range set aside for devices.
  bool is_reserved(std::uint64_t address) const;

  /// Whether a live allocation claims any address of the range.
  bool claims_any_of(std::uint64_t begin, std::uint64_t end) const;

  std::vector<Allocation*> live() const;
  std::uint64_t bytes_in_use(int device) { return bytes_in_use_[device]; }
  bool tracks_writes() const { return tracks_writes_; }

 private:
  struct Arena {
    std::uint64_t begin, next, end;
  };

  [[gnu::noinline]] Allocation* search(std::uint64_t address) const;
  std::uint64_t reserve(std::uint64_t bytes);
  void provide_pages(Allocation& allocation);
  Allocation& add(std::unique_ptr<Allocation> allocation);
  void forget(const Allocation& allocation);

  bool tracks_writes_;
  std::vector<Arena> arenas_;
  std::map<std::uint64_t, std::unique_ptr<Allocation>> by_claim_;
  mutable std::array<std::atomic<Allocation*>, 509> recent_{};
  std::deque<Allocation*> freed_;
  std::map<int, std::uint64_t> bytes_in_use_;
};

/// Whether the host has a page at `address`.
bool is_mapped_on_host(std::uint64_t address);

/// The size of this machine's memory.
std::uint64_t physical_bytes();

}  // namespace warpwise::machine
