/// @file
/// The blocks that the program has from `malloc` and `new`.
///
/// Not every block is recorded, but a record is always right. The records fill a table of a fixed
/// size and take no lock, so any thread, signal handler or forked child may allocate at any time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace warpwise::process {

struct HeapBlock {
  std::uint64_t address = 0, size = 0;
};

/// On at first. The simulator's own blocks would push the program's out of the table.
void record_heap_blocks(bool is_wanted);

std::optional<HeapBlock> heap_block_holding(std::uint64_t address);

/// A block that was watched, and the call stack that freed it.
struct FreedBlock {
  std::uint64_t address = 0;
  std::vector<void*> stack;
};

/// Keeps the block's record until it is freed. False if the record is gone already.
bool watch_heap_block(const HeapBlock& block);
/// Those that were freed since the last call, in that order.
std::vector<FreedBlock> take_freed_blocks();

/// @name For the allocator's functions
/// @{
/// Returns `block`.
void* note_allocation(void* block, std::size_t bytes);
void note_free(void* block);
void* reallocate_and_note(void* block, std::size_t bytes, void* (*reallocate)(void*, std::size_t));
/// @}

}  // namespace warpwise::process
