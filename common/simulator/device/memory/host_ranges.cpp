#include "simulator/device/memory/host_ranges.hpp"

#include <fmt/format.h>

#include <cstring>

#include "simulator/device/system.hpp"
#include "simulator/wording/wording.hpp"

namespace warpwise::device {
namespace {

constexpr const char* kWaitBeforeFreeing =
    "That work was only queued. Wait for it, with cudaStreamSynchronize or cudaDeviceSynchronize, "
    "before the memory is freed or its std::vector goes out of scope.";

std::string describe_room(const HostObject& object, std::uint64_t address) {
  if (object.kind == HostObject::stack_frame) {
    return fmt::format("a local variable of the host, which holds at most {}",
                       wording::counted(object.address + object.size - address, "byte"));
  }
  return fmt::format("{}, which holds {}",
                     object.kind == HostObject::heap_block
                         ? "host memory from new, malloc or a std::vector"
                     : object.name.empty() ? "a variable of the host"
                                           : fmt::format("the host's variable `{}`", object.name),
                     wording::counted(object.size, "byte"));
}

std::string describe_ending(const HostEnding& ending, const events::Place* beside) {
  if (ending.cause == HostEnding::freed)
    return "host memory that was freed at " + wording::line_name(ending.place, beside);
  return (ending.name.empty() ? "a local variable"
                              : fmt::format("the local variable `{}`", ending.name)) +
         ", which has gone out of scope";
}

}  // namespace

std::uint64_t usable_host_bytes(Call& call, std::uint64_t address, std::uint64_t bytes,
                                const char* role) {
  if (!call.system.settings.checks) return bytes;
  const std::optional<HostObject> object = call.system.host.object_holding(address);
  if (!object || bytes <= object->address + object->size - address) return bytes;
  const std::uint64_t offset = address - object->address;
  const bool is_frame = object->kind == HostObject::stack_frame;
  const bool may_be_pointer = object->kind == HostObject::variable && offset == 0 &&
                              (object->size == sizeof(void*) || object->size == 3 * sizeof(void*));
  call.report(
      {.kind = "bad-copy",
       .message = fmt::format(
           "{} spans {}{} of its {}, {}.\nCUDA does not check the host's side of a copy, so this "
           "one would run past the end of the array. The size counts bytes: multiply the number of "
           "elements by their sizeof exactly once.{}",
           call.name(), wording::counted(bytes, "byte"),
           offset == 0 || is_frame ? "" : fmt::format(" from byte {}", offset), role,
           describe_room(*object, address),
           may_be_pointer || is_frame
               ? " If the variable is a pointer or a std::vector, pass the pointer or the "
                 "vector's data(), without &."
               : "")});
  return object->size - offset;
}

const events::Buffer* buffer_pointed_to_from(Call& call, std::uint64_t address) {
  std::uint64_t pointer = 0;
  const std::optional<HostObject> object = call.system.host.object_holding(address);
  if (!object || object->address + object->size - address < sizeof pointer) return nullptr;
  std::memcpy(&pointer, reinterpret_cast<const void*>(address), sizeof pointer);
  const machine::Allocation* allocation = call.system.memory().holding(pointer);
  return allocation ? &allocation->buffer : nullptr;
}

KeptHostMemories keep_host_memory(Call& call, const Job& job) {
  KeptHostMemories all;
  if (!call.system.settings.checks) return all;
  for (const std::uint64_t address : job.host_addresses) {
    std::shared_ptr<HostWatch> watch = call.system.host.watch_object(address);
    if (!watch) continue;
    const auto& kept = all.emplace_back(std::make_shared<KeptHostMemory>(KeptHostMemory{watch}));
    watch->on_free = [&system = call.system, weak = std::weak_ptr(kept), name = job.name,
                      place = job.place](const events::Place* here) {
      const auto memory = weak.lock();
      if (!memory || !memory->last_use ||
          system.timeline.known_to_host().includes(memory->last_use->finished))
        return;
      system.log.add({.kind = "use-after-free",
                      .message = fmt::format(
                          "The host frees memory that a graph's {} ({}) may still be copying.\n{}",
                          name, wording::line_name(place, here), kWaitBeforeFreeing),
                      .places = {here, place}});
    };
  }
  return all;
}

bool has_host_memory(Call& call, const Job& job, const KeptHostMemories& kept) {
  for (const auto& memory : kept) {
    const std::optional<HostEnding> ending = memory->watch->ending();
    if (!ending) continue;
    // A program may compare the addresses, and update its graph only if they differ.
    const bool may_be_meant = ending->is_allocated_again;
    call.report(
        {.kind = "use-after-free",
         .severity = may_be_meant ? report::Severity::warning : report::Severity::error,
         .message = fmt::format(
             "The graph's {} ({}) uses {}.{}\nA graph keeps the address of host memory, not its "
             "contents, and copies anew at every launch. Keep that memory until the last launch "
             "has finished, or update the graph.",
             job.name, wording::line_name(job.place, call.place()),
             describe_ending(*ending, call.place()),
             may_be_meant ? " Another allocation has that address now." : ""),
         .places = {job.place, ending->place}});
    if (!may_be_meant) return false;
  }
  return true;
}

std::shared_ptr<HostWatch> watch_registered(System& system, const events::Buffer& buffer) {
  std::shared_ptr<HostWatch> watch = system.host.watch_object(buffer.address);
  if (!watch) return nullptr;
  watch->on_free = [&system, address = buffer.address](const events::Place* here) {
    const machine::Allocation* allocation = system.memory().holding(address);
    if (!allocation) return;
    const auto is_unfinished = [&](const checks::Claims::Claim& claim) {
      return !events::has_finished(system.timeline.known_to_host(), claim.owner->stream,
                                   claim.owner->number);
    };
    const events::Buffer& registered = allocation->buffer;
    for (const checks::Use use : {checks::Use::write, checks::Use::atomic, checks::Use::read}) {
      const auto* claim =
          system.stream_races.claims().find(registered, use, {0, registered.size}, is_unfinished);
      if (!claim) continue;
      return system.log.add(
          {.kind = "use-after-free",
           .message = fmt::format(
               "The host frees the memory that it registered at {}, while {} may still be {} it "
               "({}).\n{} Unregister it too.",
               wording::line_name(registered.allocated, here), claim->owner->name,
               use == checks::Use::read ? "reading" : "writing",
               wording::line_name(claim->place, here), kWaitBeforeFreeing),
           .places = {here, claim->place, claim->owner->issued, registered.allocated}});
    }
  };
  return watch;
}

}  // namespace warpwise::device
