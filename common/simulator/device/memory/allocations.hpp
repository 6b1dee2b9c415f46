/// @file
/// Allocating and freeing device, pinned and managed memory.
#pragma once

#include <memory>

#include "simulator/device/call.hpp"
#include "simulator/device/host_state.hpp"
#include "simulator/machine/memory/memory.hpp"

namespace warpwise::device {

/// Who made an allocation.
struct Origin {
  Handle context = nullptr;
  bool is_driver = false;
  std::shared_ptr<HostWatch> watch;  ///< Of the memory that was registered.
  const char* freed_by = nullptr;    ///< If its kind does not tell.
  unsigned host_flags = 0;
};

/// Fails with Error::memory_allocation if the device has no room.
machine::Allocation& allocate(Call& call, events::BufferKind kind, std::uint64_t bytes);
/// The same on any device, and even during a capture.
machine::Allocation& allocate_on(Call& call, int device, events::BufferKind kind,
                                 std::uint64_t bytes);
/// The distance between rows of `width` bytes, and the size of `rows` of them. A size that
/// overflows is the largest there is.
struct PitchedSize {
  std::uint64_t pitch, bytes;
};
PitchedSize pitched_size(std::uint64_t width, std::uint64_t rows);
std::uint64_t free_bytes(Call& call, int device);

/// The context with which the allocation ends.
Handle owner_of(Call& call, const machine::Allocation& allocation);
/// The function that frees the allocation, in the API that made it.
const char* freeing_call(const System& system, const machine::Allocation& allocation);

/// The live allocation that holds the byte at `pointer`, or null.
machine::Allocation* allocation_holding(Call& call, const void* pointer);

/// The live allocation that starts at `pointer`. Otherwise fails with a `bad-free` finding.
machine::Allocation& allocation_to_free(Call& call, const void* pointer, bool is_pinned);
/// Fails for a graph's memory if the graph has not been launched.
void require_provided(Call& call, const machine::Allocation& allocation);
/// Waits for the devices that may use the memory, unless it is stream-ordered, and frees it.
void free_memory(Call& call, const void* pointer, bool is_pinned);

/// Makes the program's own memory pinned, and ordinary again.
void register_host_memory(Call& call, void* pointer, std::uint64_t bytes);
void unregister_host_memory(Call& call, const void* pointer);

/// The flags with which the pinned memory at `pointer` was allocated or registered.
unsigned& host_flags(Call& call, const void* pointer);

/// Fails unless the whole range lies in one managed allocation.
void require_managed(Call& call, const void* pointer, std::uint64_t bytes);

}  // namespace warpwise::device
