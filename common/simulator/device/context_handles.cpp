#include "simulator/device/context_handles.hpp"

#include <algorithm>

#include "simulator/device/system.hpp"

namespace warpwise::device {
namespace {

NamedContext& record_of(Call& call, Handle handle) {
  call.require(handle != nullptr, "its context is null");
  return call.system.named_contexts.at(call, handle);
}

NamedContext& primary_record(Call& call, int device) {
  return record_of(call, primary_context(call, device));
}

void make_current(Call& call, Handle handle) {
  if (handle) call.thread.device = record_of(call, handle).device;
  call.thread.context = handle;
}

void destroy_streams_and_events(Call& call, int device) {
  System& system = call.system;
  for (const auto& [handle, stream] : std::map(system.streams.all())) {
    if (stream->device == device) system.streams.remove_in_reset(call, handle, "a stream");
  }
  for (const auto& [handle, event] : std::map(system.event_objects.all())) {
    if (event.device == device) system.event_objects.remove_in_reset(call, handle, "an event");
  }
}

void release_resources(Call& call, Handle handle) {
  System& system = call.system;
  NamedContext& context = record_of(call, handle);
  context.is_active = false;
  system.timeline.wait(system.timeline.end_of_device(context.device));
  system.show_printed();
  for (machine::Allocation* allocation : system.memory().live()) {
    if (!allocation->buffer.allocated || owner_of(call, *allocation) != handle) continue;
    allocation->buffer.freed_with_context = call.name();
    system.free(*allocation, call.place());
  }
  std::vector<Handle> modules;
  for (const auto& [module, library] : system.libraries.all()) {
    if (library.context == handle) modules.push_back(const_cast<Handle>(module));
  }
  for (Handle module : modules) unload_library(call, module);
  const bool is_device_in_use = std::ranges::any_of(system.named_contexts.all(), [&](auto& other) {
    return other.second.is_active && other.second.device == context.device;
  });
  if (is_device_in_use) return;
  destroy_streams_and_events(call, context.device);
  Context& state = system.contexts[context.device];
  // The simulator's own reasons to stop a kernel would not have harmed a card.
  const bool is_harmless = state.fault == Error::none || state.fault == Error::not_supported ||
                           state.fault == Error::launch_timeout;
  const Error lasting = is_harmless ? state.fault_before_reset : state.fault;
  state = {};
  state.fault_before_reset = lasting;
}

void require_no_earlier_fault(Call& call, int device) {
  const Error fault = call.system.contexts[device].fault_before_reset;
  call.require(fault == Error::none,
               "a kernel has failed on this device, so the program has to be started again", fault);
}

}  // namespace

void initialise(Call& call) { call.system.is_initialised = true; }

void require_initialised(Call& call) {
  call.require(call.system.is_initialised, "nothing has called cuInit(0)", Error::not_initialised);
}

NamedContext& context_of(Call& call, Handle handle) {
  if (!handle) handle = call.thread.context;
  call.require(handle != nullptr,
               "this thread has no current context. Give cuCtxSetCurrent the one from "
               "cuDevicePrimaryCtxRetain, or call cuCtxCreate",
               Error::invalid_context);
  NamedContext& context = record_of(call, handle);
  call.require(context.is_active, "its context was destroyed, reset or released",
               Error::context_is_destroyed);
  return context;
}

unsigned& context_flags(Call& call, NamedContext& context) {
  return context.is_primary ? primary_context_flags(call, context.device) : context.flags;
}

Handle primary_context(Call& call, int device) {
  Handle* primaries = call.system.primary_contexts.data();
  if (device < 0 || device >= device_count(call)) call.require_device(device);
  if (!primaries[device])
    primaries[device] = call.system.named_contexts.add({.device = device, .is_primary = true});
  return primaries[device];
}

bool is_primary_context_active(Call& call, int device) {
  return primary_record(call, device).is_active;
}

unsigned& primary_context_flags(Call& call, int device) {
  call.require_device(device);
  return call.system.contexts[device].flags;
}

void retain_primary_context(Call& call, int device) {
  NamedContext& context = primary_record(call, device);
  require_no_earlier_fault(call, device);
  context.is_active = true;
  ++context.users;
}

void release_primary_context(Call& call, int device) {
  NamedContext& context = primary_record(call, device);
  call.require(context.users > 0, "the context is not retained", Error::invalid_context);
  if (--context.users == 0) reset_primary_context(call, device);
}

void reset_primary_context(Call& call, int device) {
  release_resources(call, primary_context(call, device));
}

void give_runtime_a_context(Call& call) {
  Handle primary = primary_context(call, call.device_number());
  if (!call.thread.context) call.thread.context = primary;
  if (call.thread.context != primary) return;
  NamedContext& context = record_of(call, primary);
  context.is_active = true;
  if (!std::exchange(context.is_used_by_runtime, true)) ++context.users;
}

Handle create_context(Call& call, int device, unsigned flags) {
  call.require_device(device);
  require_no_earlier_fault(call, device);
  Handle handle =
      call.system.named_contexts.add({.device = device, .is_active = true, .flags = flags});
  push_context(call, handle);
  return handle;
}

void destroy_context(Call& call, Handle handle) {
  call.require(!record_of(call, handle).is_primary,
               "it is given a primary context, which only cuDevicePrimaryCtxRelease gives up",
               Error::invalid_context);
  context_of(call, handle);
  release_resources(call, handle);
  if (call.thread.context == handle) pop_context(call);
}

void push_context(Call& call, Handle handle) {
  Handle earlier = call.thread.context;
  record_of(call, handle);
  make_current(call, handle);
  if (!earlier) return;
  std::vector<Handle>*& covered = call.thread.covered_contexts;
  if (!covered) covered = &call.system.context_stacks.emplace_back();
  covered->push_back(earlier);
}

Handle pop_context(Call& call) {
  Handle popped = std::exchange(call.thread.context, nullptr);
  call.require(popped != nullptr, "this thread has no current context", Error::invalid_context);
  if (std::vector<Handle>* covered = call.thread.covered_contexts; covered && !covered->empty()) {
    make_current(call, covered->back());
    covered->pop_back();
  }
  return popped;
}

void set_current_context(Call& call, Handle handle) {
  if (handle) return make_current(call, handle);
  if (call.thread.context) pop_context(call);
}

}  // namespace warpwise::device
