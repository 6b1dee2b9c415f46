#include "simulator/machine/memory/heap.hpp"

#include <algorithm>
#include <new>

namespace warpwise::machine {
namespace {

// Measured on an H200: the heap is divided into pieces of several sizes. A block has a header, and
// takes a run of up to 24 pieces of one size. Those lie in one piece of the next size, which has a
// header too.
constexpr std::uint64_t kSmallestPiece = 80, kPiecesInNext = 24;
constexpr std::uint64_t kBlockHeader = 16, kPieceHeader = 288;
constexpr std::uint64_t kLeastLimit = 4 << 20, kMostLimit = 17'681'179'680, kLimitStep = 64 << 10;

// Room is counted in smallest pieces. Headers take the rest of the limit.
std::uint64_t capacity_of(std::uint64_t limit) {
  constexpr std::uint64_t kBytes = 1'278'976, kPieces = 24ULL * 24 * 24;
  return (limit * kPieces + kBytes - 1) / kBytes;
}

struct HeapCost {
  std::uint64_t needed;
  std::uint64_t taken;  // With its share of the pieces that are too few for another such block.
  std::uint64_t next;   // The piece that it lies in.
};

HeapCost cost_in_heap(std::uint64_t bytes, std::uint64_t capacity) {
  std::uint64_t piece_bytes = kSmallestPiece, piece = 1;
  while (bytes + kBlockHeader > kPiecesInNext * piece_bytes) {
    piece_bytes = kPiecesInNext * piece_bytes + kPieceHeader;
    piece *= kPiecesInNext;
  }
  const std::uint64_t run = (bytes + kBlockHeader + piece_bytes - 1) / piece_bytes;
  const std::uint64_t next = piece * kPiecesInNext;
  return {run * piece, next > capacity ? run * piece : next / (kPiecesInNext / run), next};
}

bool fits_in_heap(const HeapCost& cost, std::uint64_t used, std::uint64_t capacity) {
  // Blocks in a piece that is not full yet have wasted nothing.
  const std::uint64_t spare = used % cost.next / cost.taken * (cost.taken - cost.needed);
  return used - spare + cost.needed <= capacity;
}

}  // namespace

void Heap::set_limit(std::uint64_t bytes) {
  bytes = std::clamp(bytes, kLeastLimit, kMostLimit);
  limit_ = std::min((bytes + kLimitStep - 1) / kLimitStep * kLimitStep, kMostLimit);
}

Allocation* Heap::allocate(Memory& memory, std::uint64_t bytes, const events::Place* place,
                           int device) {
  create();
  const std::uint64_t capacity = capacity_of(limit_);
  if (bytes > limit_ || !fits_in_heap(cost_in_heap(bytes, capacity), used_, capacity)) {
    refusal_ = {.place = place, .bytes = bytes, .limit = limit_};
    return nullptr;
  }
  try {
    Allocation& block = memory.allocate(events::BufferKind::global, bytes, place, device);
    block.buffer.is_from_heap = true;
    used_ += cost_in_heap(bytes, capacity).taken;
    return &block;
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

void Heap::take_back(const events::Buffer& block) {
  used_ -= std::min(used_, cost_in_heap(block.size, capacity_of(limit_)).taken);
}

}  // namespace warpwise::machine
