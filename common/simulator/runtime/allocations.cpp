#include "simulator/runtime/allocations.hpp"
#include "simulator/runtime/capture.hpp"

#include <fmt/format.h>

#include "simulator/checks/wording.hpp"

namespace warpwise::runtime {

machine::Allocation& allocate(Call& call, events::BufferKind kind, std::uint64_t bytes) {
  forbid_if_unsafe_in_capture(call);
  return allocate_on(call, call.device_number(), kind, bytes);
}

machine::Allocation& allocate_on(Call& call, int device, events::BufferKind kind,
                                 std::uint64_t bytes) {
  machine::Memory& memory = call.state.memory();
  const std::uint64_t total = call.state.profile().memory_bytes;
  const std::uint64_t room = kind == events::BufferKind::pinned
                                 ? std::uint64_t{1} << 40
                                 : total - std::min(total, memory.bytes_in_use(device));
  if (bytes > room) {
    call.require(false, fmt::format("it asks for {} bytes, and {} are free", bytes, room),
                 cudaErrorMemoryAllocation);
  }
  return memory.allocate(kind, bytes, call.place(), device);
}

machine::Allocation& allocation_to_free(Call& call, const void* pointer, bool is_pinned) {
  machine::Allocation* allocation = call.state.memory().nearest(address_of(pointer));
  checks::Draft draft{.kind = "bad-free"};
  if (!allocation || !allocation->buffer.allocated || allocation->is_borrowed) {
    draft.message = fmt::format(
        "{} is given a pointer that CUDA did not allocate.\nMemory from new or malloc, and "
        "variables, are not freed this way.",
        call.name());
    call.fail(cudaErrorInvalidValue, std::move(draft));
  }
  const events::Buffer& buffer = allocation->buffer;
  draft.places = {buffer.freed, buffer.allocated};
  draft.buffer = &buffer;
  if (allocation->is_freed) {
    draft.message = fmt::format(
        "{} frees {} a second time; the first was at {}.\nGive each buffer one owner. A copy of an "
        "object that frees in its destructor is a second one.",
        call.name(), checks::buffer_name(buffer), checks::line_name(buffer.freed, call.place()));
  } else if (buffer.address != address_of(pointer)) {
    draft.message = fmt::format(
        "{} is given a pointer {} bytes into {}.\nFree the pointer that the allocation returned, "
        "not one that was moved on.",
        call.name(), static_cast<std::int64_t>(address_of(pointer) - buffer.address),
        checks::buffer_name(buffer));
  } else if ((buffer.kind == events::BufferKind::pinned) != is_pinned) {
    draft.message = fmt::format("{} is given {}, which is {} memory.\nFree it with {}.",
                                call.name(), checks::buffer_name(buffer),
                                is_pinned ? "device" : "pinned host", checks::freeing_call(buffer));
  } else {
    return *allocation;
  }
  call.fail(cudaErrorInvalidValue, std::move(draft));
}

void free_without_waiting(Call& call, machine::Allocation& allocation) {
  events::Work work{.name = call.name(),
                    .place = call.place(),
                    .clock = call.state.timeline.known_to_host(),
                    .role = events::Work::frees,
                    .subject = &allocation.buffer};
  if (work.clock.empty()) work.clock = {0};
  call.state.environment.audience.announce(&events::Listener::on_work_start, work);
  call.state.environment.audience.announce(&events::Listener::on_work_end);
  call.state.free(allocation, call.place());
}

}  // namespace warpwise::runtime
