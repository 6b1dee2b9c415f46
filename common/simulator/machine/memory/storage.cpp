#include "simulator/machine/memory/storage.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <new>
#include <utility>

namespace warpwise::machine {
namespace {

constexpr std::size_t kSmallestMapping = std::size_t{256} << 10;

std::uint64_t count_defined(const std::uint8_t* state, std::uint64_t bytes) {
  std::uint64_t count = 0;
  for (std::uint64_t i = 0; i < bytes; ++i) count += state[i] & kDefined;
  return count;
}

}  // namespace

Pages::Pages(std::size_t size) {
  if (size < kSmallestMapping) {
    data_ = std::calloc(size + 1, 1);
  } else {
    void* mapping = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping != MAP_FAILED) data_ = mapping, mapped_ = size;
  }
  if (!data_) throw std::bad_alloc();
}

Pages& Pages::operator=(Pages&& other) noexcept {
  std::swap(data_, other.data_);
  std::swap(mapped_, other.mapped_);
  return *this;
}

Pages::~Pages() {
  if (mapped_ != 0) {
    munmap(data_, mapped_);
  } else {
    std::free(data_);
  }
}

void Pages::prefer_huge_pages() const {
  if (is_mapped()) madvise(data_, mapped_, MADV_HUGEPAGE);
}

void Storage::drop_state() {
  madvise(state, size, MADV_DONTNEED);
  state_use = dropped;
}

void Storage::restore_state() {
  if (state_use != dropped) return;
  std::memset(state, kDefined, size);
  state_use = kept;
}

bool Storage::any_defined(std::uint64_t offset, std::uint64_t bytes) const {
  return undefined_bytes == 0 || std::memchr(state + offset, kDefined, bytes) != nullptr;
}

bool Storage::all_defined(std::uint64_t offset, std::uint64_t bytes) const {
  return undefined_bytes == 0 || count_defined(state + offset, bytes) == bytes;
}

void Storage::mark(std::uint64_t offset, std::uint64_t bytes, ByteState new_state) {
  if (!state || (undefined_bytes == 0 && new_state == kDefined)) return;
  if (new_state == kDefined && bytes == size && state_use == may_drop)
    return count_as_defined(undefined_bytes);
  restore_state();
  undefined_bytes += count_defined(state + offset, bytes);
  std::memset(state + offset, new_state, bytes);
  if (new_state == kDefined) count_as_defined(bytes);
}

void copy_bytes(Storage& to, std::uint64_t to_offset, const Storage& from,
                std::uint64_t from_offset, std::uint64_t bytes) {
  std::memmove(to.data + to_offset, from.data + from_offset, bytes);
  if (from.undefined_bytes == 0) return to.mark(to_offset, bytes, kDefined);
  if (!to.state) return;
  to.restore_state();
  to.undefined_bytes += count_defined(to.state + to_offset, bytes);
  std::memmove(to.state + to_offset, from.state + from_offset, bytes);
  to.undefined_bytes -= count_defined(to.state + to_offset, bytes);
  to.origin = std::max(to.origin, from.origin);
}

}  // namespace warpwise::machine
