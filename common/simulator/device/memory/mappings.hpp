/// @file
/// Virtual memory: ranges of addresses, and physical memory that the program maps into them.
#pragma once

#include <map>
#include <memory>

#include "simulator/device/call.hpp"
#include "simulator/machine/memory/memory.hpp"

namespace warpwise::device {

/// Every size and address of virtual memory is a multiple of this.
inline constexpr std::uint64_t kMappingGranularity = 2 << 20;

/// Its bytes lie in the reservation while it is mapped.
struct PhysicalMemory {
  int device = 0;
  std::uint64_t bytes = 0;
  bool is_compressible = false;
  bool is_mapped = false;
  machine::Allocation* unmapped_bytes = nullptr;  ///< What it held when it was last unmapped.
};

/// To the checks it is one buffer, which ends where its last accessible mapping ends.
struct Reservation {
  struct Mapping {
    std::shared_ptr<PhysicalMemory> memory;
    bool is_accessible = false;
  };

  machine::Allocation* allocation = nullptr;
  std::uint64_t bytes = 0;
  std::map<std::uint64_t, Mapping> mappings;  ///< By their offsets.
};

std::uint64_t reserve_addresses(Call& call, std::uint64_t bytes, std::uint64_t alignment);
void free_addresses(Call& call, std::uint64_t address, std::uint64_t bytes);

Handle create_physical_memory(Call& call, PhysicalMemory wanted);
const PhysicalMemory& physical_memory_of(Call& call, Handle handle);
/// The memory lasts until it is unmapped too.
void release_physical_memory(Call& call, Handle handle);

void map_memory(Call& call, std::uint64_t address, std::uint64_t bytes, Handle handle);
void unmap_memory(Call& call, std::uint64_t address, std::uint64_t bytes);
void set_mapped_access(Call& call, std::uint64_t address, std::uint64_t bytes, int device,
                       bool is_granted);

}  // namespace warpwise::device
