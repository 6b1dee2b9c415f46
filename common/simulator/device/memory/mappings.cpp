#include "simulator/device/memory/mappings.hpp"

#include <fmt/format.h>

#include <bit>
#include <vector>

#include "simulator/device/streams/streams.hpp"
#include "simulator/device/system.hpp"

namespace warpwise::device {
namespace {

void require_granular(Call& call, const char* what, std::uint64_t number) {
  call.require(number % kMappingGranularity == 0,
               fmt::format("its {} is not a multiple of the granularity, {} bytes", what,
                           kMappingGranularity));
}

void require_granular_size(Call& call, std::uint64_t bytes) {
  call.require(bytes != 0, "its size is 0");
  require_granular(call, "size", bytes);
}

struct ReservedRange {
  Reservation& reservation;
  std::uint64_t begin, end;  // Offsets.
};

ReservedRange reserved_range(Call& call, std::uint64_t address, std::uint64_t bytes) {
  require_granular(call, "address", address);
  require_granular_size(call, bytes);
  constexpr const char* kOutside = "the range is not inside one that cuMemAddressReserve gave";
  auto found = call.system.reservations.upper_bound(address);
  call.require(found != call.system.reservations.begin(), kOutside);
  auto& [start, reservation] = *--found;
  const std::uint64_t offset = address - start;
  call.require(!reservation.allocation->is_freed && offset < reservation.bytes &&
                   bytes <= reservation.bytes - offset,
               kOutside);
  return {reservation, offset, offset + bytes};
}

// Their offsets. Fails unless they fill the range exactly.
std::vector<std::uint64_t> mappings_that_fill(Call& call, const ReservedRange& range) {
  const auto& mappings = range.reservation.mappings;
  std::vector<std::uint64_t> offsets;
  std::uint64_t at = range.begin;
  for (; at < range.end && mappings.contains(at); at += mappings.at(at).memory->bytes)
    offsets.push_back(at);
  call.require(at == range.end, "the range does not consist of whole mappings");
  return offsets;
}

void fit_buffer_to_mappings(Call& call, const Reservation& reservation) {
  std::uint64_t end = 0;
  for (const auto& [offset, mapping] : reservation.mappings) {
    if (mapping.is_accessible) end = offset + mapping.memory->bytes;
  }
  call.system.memory().resize(*reservation.allocation, end);
}

void drop_unmapped_bytes(Call& call, PhysicalMemory& memory) {
  if (memory.unmapped_bytes && !memory.unmapped_bytes->is_freed)
    call.system.free(*memory.unmapped_bytes, call.place());
  memory.unmapped_bytes = nullptr;
}

}  // namespace

std::uint64_t reserve_addresses(Call& call, std::uint64_t bytes, std::uint64_t alignment) {
  require_granular_size(call, bytes);
  call.require(alignment == 0 || std::has_single_bit(alignment),
               "its alignment is not a power of two");
  machine::Allocation& allocation = call.system.memory().allocate(
      events::BufferKind::global, bytes, call.place(), 0, std::max(alignment, kMappingGranularity));
  call.system.memory().resize(allocation, 0);
  call.system.origins[&allocation] = {.freed_by = "cuMemUnmap and cuMemAddressFree"};
  call.system.reservations[allocation.buffer.address] = {&allocation, bytes};
  return allocation.buffer.address;
}

void free_addresses(Call& call, std::uint64_t address, std::uint64_t bytes) {
  const Reservation& reservation = reserved_range(call, address, bytes).reservation;
  call.require(bytes == reservation.bytes, "the range is only a part of what was reserved");
  call.require(reservation.mappings.empty(), "memory is still mapped there");
  call.system.free(*reservation.allocation, call.place());
  call.system.reservations.erase(address);
}

Handle create_physical_memory(Call& call, PhysicalMemory wanted) {
  call.require_device(wanted.device);
  require_granular_size(call, wanted.bytes);
  call.require(wanted.bytes <= free_bytes(call, wanted.device), "the device has too little memory",
               Error::memory_allocation);
  return call.system.physical_memory.add(std::make_shared<PhysicalMemory>(wanted));
}

const PhysicalMemory& physical_memory_of(Call& call, Handle handle) {
  return *call.system.physical_memory.at(call, handle);
}

void release_physical_memory(Call& call, Handle handle) {
  drop_unmapped_bytes(call, *call.system.physical_memory.at(call, handle));
  call.system.physical_memory.remove(handle);
}

void map_memory(Call& call, std::uint64_t address, std::uint64_t bytes, Handle handle) {
  const std::shared_ptr<PhysicalMemory> memory = call.system.physical_memory.at(call, handle);
  const auto [reservation, begin, end] = reserved_range(call, address, bytes);
  call.require(bytes == memory->bytes, "its size is not that of the memory", Error::not_supported);
  for (const auto& [offset, other] : reservation.mappings) {
    call.require(offset >= end || offset + other.memory->bytes <= begin,
                 "part of the range is mapped already");
    if (other.memory->device != memory->device)
      call.unsupported("the memory of several devices in one range of addresses");
  }
  if (memory->is_mapped) call.unsupported("memory that is mapped at two addresses at once");
  reservation.allocation->device = memory->device;
  if (const machine::Allocation* kept = memory->unmapped_bytes; kept && !kept->is_freed)
    machine::copy_bytes(reservation.allocation->storage, begin, kept->storage, 0, bytes);
  drop_unmapped_bytes(call, *memory);
  memory->is_mapped = true;
  reservation.mappings[begin] = {memory};
}

void unmap_memory(Call& call, std::uint64_t address, std::uint64_t bytes) {
  const ReservedRange range = reserved_range(call, address, bytes);
  const std::vector<std::uint64_t> offsets = mappings_that_fill(call, range);
  machine::Allocation& allocation = *range.reservation.allocation;
  wait_for_device(call, allocation.device);
  for (const std::uint64_t offset : offsets) {
    const auto memory = std::move(range.reservation.mappings.extract(offset).mapped().memory);
    memory->is_mapped = false;
    if (memory.use_count() > 1) {  // Its handle can map it again.
      memory->unmapped_bytes = &call.system.memory().allocate(
          events::BufferKind::global, memory->bytes, call.place(), memory->device);
      call.system.origins[memory->unmapped_bytes] = {.freed_by = "cuMemRelease"};
      machine::copy_bytes(memory->unmapped_bytes->storage, 0, allocation.storage, offset,
                          memory->bytes);
    }
    allocation.storage.mark(offset, memory->bytes, machine::kNeverWritten);
  }
  fit_buffer_to_mappings(call, range.reservation);
}

void set_mapped_access(Call& call, std::uint64_t address, std::uint64_t bytes, int device,
                       bool is_granted) {
  call.require_device(device);
  const ReservedRange range = reserved_range(call, address, bytes);
  const std::vector<std::uint64_t> offsets = mappings_that_fill(call, range);
  if (device != range.reservation.allocation->device)
    call.unsupported("another device's access to mapped memory");
  for (const std::uint64_t offset : offsets)
    range.reservation.mappings.at(offset).is_accessible = is_granted;
  fit_buffer_to_mappings(call, range.reservation);
}

}  // namespace warpwise::device
