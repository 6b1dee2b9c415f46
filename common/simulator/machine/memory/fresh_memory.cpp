#include "simulator/machine/memory/fresh_memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

namespace warpwise::machine {
namespace {

// False if every page has been touched.
bool track_untouched_pages(Allocation& allocation) {
  static const auto kPage = static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
  Storage& storage = allocation.storage;
  std::vector<unsigned char> pages((storage.size + kPage - 1) / kPage);
  const auto exists = [](unsigned char page) { return (page & 1) != 0; };
  if (mincore(storage.data, storage.size, pages.data()) != 0 || std::ranges::all_of(pages, exists))
    return false;
  allocation.state = Pages(storage.size);
  storage.state = allocation.state.data();
  storage.undefined_bytes = storage.size;
  for (std::uint64_t offset = 0; offset < storage.size; offset += kPage) {
    if (exists(pages[offset / kPage]))
      storage.mark(offset, std::min(kPage, storage.size - offset), kDefined);
  }
  return true;
}

}  // namespace

FreshMemory::Watch::Watch(FreshMemory& fresh) {
  for (Entry entry : std::exchange(fresh.fresh_, {})) {
    Allocation* allocation = fresh.memory_.holding(entry.address);
    if (!allocation || !track_untouched_pages(*allocation)) continue;
    watched_.push_back(allocation);
    if (--entry.launches_left != 0) fresh.fresh_.push_back(entry);
  }
}

FreshMemory::Watch::~Watch() {
  for (Allocation* allocation : watched_) {
    allocation->storage.state = nullptr;
    allocation->storage.undefined_bytes = 0;
    allocation->state = {};
  }
}

}  // namespace warpwise::machine
