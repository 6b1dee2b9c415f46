#include "simulator/machine/memory/memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <new>

namespace warpwise::machine {
namespace {

constexpr std::uint64_t kMiB = 1 << 20;
constexpr std::uint64_t kArenaBytes = 16384 * kMiB;
constexpr std::uint64_t kWidestGap = 256 * kMiB;
constexpr std::size_t kFreedRemembered = 1 << 16;
constexpr int kUnusable = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

std::uint64_t whole_mebibytes(std::uint64_t bytes) { return (bytes + kMiB - 1) / kMiB * kMiB; }

void* as_pointer(std::uint64_t address) { return reinterpret_cast<void*>(address); }

// Maps the same pages twice. The program's view can then be protected while the simulator works
// through the other, which is returned.
Pages share_with_host(std::uint64_t address, std::uint64_t size) {
  constexpr int kReadWrite = PROT_READ | PROT_WRITE;
  const int file = memfd_create("warpwise", MFD_CLOEXEC);
  void* view = MAP_FAILED;
  if (file >= 0 && ftruncate(file, static_cast<off_t>(size)) == 0 &&
      mmap(as_pointer(address), size, kReadWrite, MAP_SHARED | MAP_FIXED, file, 0) != MAP_FAILED) {
    view = mmap(nullptr, size, kReadWrite, MAP_SHARED, file, 0);
  }
  if (file >= 0) close(file);
  if (view == MAP_FAILED) throw std::bad_alloc();
  return {view, size};
}

bool takes_device_memory(const events::Buffer& buffer) {
  return buffer.allocated != nullptr && !buffer.is_host_visible();
}

}  // namespace

Memory::~Memory() {
  for (const Arena& arena : arenas_) munmap(as_pointer(arena.begin), arena.end - arena.begin);
}

std::uint64_t Memory::reserve(std::uint64_t bytes) {
  if (arenas_.empty() || arenas_.back().end - arenas_.back().next < bytes) {
    const std::uint64_t needed = bytes + kMiB;
    std::uint64_t size = std::max(needed, kArenaBytes);
    void* mapping = nullptr;
    // A limit on address space may allow only a smaller arena.
    while ((mapping = mmap(nullptr, size, PROT_NONE, kUnusable, -1, 0)) == MAP_FAILED) {
      if (size == needed) throw std::bad_alloc();
      size = std::max(needed, size / 16);
    }
    const auto begin = reinterpret_cast<std::uint64_t>(mapping);
    arenas_.push_back({begin, whole_mebibytes(begin), begin + size});
  }
  return (arenas_.back().next += bytes) - bytes;
}

Allocation& Memory::allocate(events::BufferKind kind, std::uint64_t size,
                             const events::Place* place, int device, std::uint64_t alignment) {
  constexpr std::uint64_t kLargest = 1ULL << 42;
  if (size > kLargest || alignment > kLargest) throw std::bad_alloc();
  const std::uint64_t span = whole_mebibytes(std::max<std::uint64_t>(size, 1) + alignment - 1);
  const std::uint64_t gap = std::min(span, kWidestGap);
  auto allocation = std::make_unique<Allocation>();
  allocation->device = device;
  allocation->claim_begin = reserve(span + 2 * gap);
  allocation->claim_end = allocation->claim_begin + span + 2 * gap;
  const std::uint64_t address = (allocation->claim_begin + gap + alignment - 1) & -alignment;
  allocation->buffer = {.kind = kind, .address = address, .size = size, .allocated = place};
  provide_pages(*allocation);
  return add(std::move(allocation));
}

void Memory::provide_pages(Allocation& allocation) {
  const std::uint64_t size = allocation.buffer.size;
  if (allocation.buffer.is_host_visible()) {
    allocation.data = share_with_host(allocation.buffer.address, std::max<std::uint64_t>(size, 1));
  } else {
    allocation.data = Pages(size);
    if (tracks_writes_ && allocation.buffer.allocated) allocation.state = Pages(size);
    // Page faults take longer than a simple kernel. A vast buffer is likely to be used sparsely.
    if (size >= 8 * kMiB && size <= physical_bytes() / 16) {
      allocation.data.prefer_huge_pages();
      allocation.state.prefer_huge_pages();
    }
  }
  allocation.storage.data = allocation.data.data();
  allocation.storage.state = allocation.state.data();
  allocation.storage.state_use = allocation.state.is_mapped() ? Storage::may_drop : Storage::kept;
  allocation.storage.undefined_bytes = allocation.storage.state ? size : 0;
  if (takes_device_memory(allocation.buffer)) bytes_in_use_[allocation.device] += size;
}

void Memory::resize(Allocation& allocation, std::uint64_t size) {
  bytes_in_use_[allocation.device] += size - allocation.buffer.size;
  allocation.buffer.size = allocation.storage.size = size;
  allocation.storage.state_use = Storage::kept;
}

void Memory::revive(Allocation& allocation) {
  provide_pages(allocation);
  allocation.storage.size = allocation.buffer.size;
  allocation.buffer.freed = nullptr;
  allocation.is_freed = false;
}

Allocation& Memory::borrow(void* host, std::uint64_t size, const events::Place* place) {
  const auto address = reinterpret_cast<std::uint64_t>(host);
  auto allocation = std::make_unique<Allocation>();
  allocation->buffer = {
      .kind = events::BufferKind::pinned, .address = address, .size = size, .allocated = place};
  allocation->storage.data = static_cast<std::uint8_t*>(host);
  allocation->is_borrowed = true;
  allocation->claim_begin = address;
  allocation->claim_end = address + size;
  return add(std::move(allocation));
}

Allocation& Memory::add(std::unique_ptr<Allocation> allocation) {
  allocation->storage.buffer = &allocation->buffer;
  allocation->storage.base = allocation->buffer.address;
  allocation->storage.size = allocation->buffer.size;
  const std::uint64_t claim = allocation->claim_begin;
  return *(by_claim_[claim] = std::move(allocation));
}

void Memory::release(Allocation& allocation, const events::Place* place) {
  if (allocation.is_borrowed) return forget(allocation);
  events::Buffer& buffer = allocation.buffer;
  if (takes_device_memory(buffer)) bytes_in_use_[allocation.device] -= buffer.size;
  if (buffer.is_host_visible()) {
    void* const view = as_pointer(buffer.address);
    if (mmap(view, buffer.size, PROT_NONE, kUnusable | MAP_FIXED, -1, 0) == MAP_FAILED)
      mprotect(view, buffer.size, PROT_NONE);
  }
  buffer.freed = place;
  allocation.is_freed = true;
  allocation.storage = {.buffer = &buffer, .base = buffer.address};
  allocation.data = {};
  allocation.state = {};
  if (!allocation.may_revive) freed_.push_back(&allocation);
  if (freed_.size() > kFreedRemembered) {
    forget(*freed_.front());
    freed_.pop_front();
  }
}

void Memory::forget(const Allocation& allocation) {
  for (std::atomic<Allocation*>& entry : recent_) {
    if (entry.load(std::memory_order_relaxed) == &allocation) entry = nullptr;
  }
  by_claim_.erase(std::uint64_t{allocation.claim_begin});
}

Allocation* Memory::search(std::uint64_t address) const {
  auto after = by_claim_.upper_bound(address);
  if (after == by_claim_.begin()) return nullptr;
  Allocation* candidate = (--after)->second.get();
  return address < candidate->claim_end ? candidate : nullptr;
}

Allocation* Memory::holding(std::uint64_t address) {
  Allocation* allocation = nearest(address);
  const bool inside =
      allocation && allocation->storage.holds(address - allocation->storage.base, 1);
  return inside ? allocation : nullptr;
}

bool Memory::is_reserved(std::uint64_t address) const {
  return std::ranges::any_of(
      arenas_, [&](const Arena& arena) { return address >= arena.begin && address < arena.end; });
}

bool Memory::claims_any_of(std::uint64_t begin, std::uint64_t end) const {
  if (const Allocation* first = search(begin); first && !first->is_freed) return true;
  return std::any_of(by_claim_.lower_bound(begin), by_claim_.lower_bound(std::max(begin, end)),
                     [](const auto& entry) { return !entry.second->is_freed; });
}

std::vector<Allocation*> Memory::live() const {
  std::vector<Allocation*> allocations;
  for (const auto& [claim, allocation] : by_claim_) {
    if (!allocation->is_freed) allocations.push_back(allocation.get());
  }
  return allocations;
}

bool is_mapped_on_host(std::uint64_t address) {
  const auto page = static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
  return msync(as_pointer(address / page * page), 1, MS_ASYNC) == 0;
}

std::uint64_t physical_bytes() {
  return static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
}

}  // namespace warpwise::machine
