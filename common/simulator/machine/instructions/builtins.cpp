#include "simulator/machine/instructions/builtins.hpp"

#include <algorithm>
#include <cstring>

#include "simulator/machine/instructions/printf_format.hpp"
#include "simulator/machine/memory/request.hpp"

namespace warpwise::machine {
namespace {

// One lane's view of a call.
class BuiltinCall final : public RuntimeCall {
 public:
  BuiltinCall(Warp& warp, const Op& op, int lane)
      : warp_(warp), op_(op), site_(warp.frame().routine->calls[op.variant]), lane_(lane) {}

  std::string_view callee() const override { return site_.callee; }
  events::WarpAt at() const override { return warp_.at(op_); }
  int lane() const override { return lane_; }
  u64 argument(std::size_t index) const override { return argument_as<u64>(index); }
  events::Dim dim_argument(std::size_t index) const override {
    return argument_as<events::Dim>(index);
  }

  bool store(u64 address, u64 value, u64 bytes) const override {
    const Located located = locate(warp_, ptx::Space::generic, address);
    const u64 offset = address - located.base;
    if (!located.storage || !located.storage->holds(offset, bytes)) return false;
    const u64 start = offset + lane_ * located.storage->lane_stride;
    std::memcpy(located.storage->data + start, &value, bytes);
    located.storage->mark(start, bytes, kDefined);
    return true;
  }

  void set_result(u64 value) const {
    if (site_.results.empty()) return;
    const Field& field = site_.results[0];
    std::memcpy(local().data + position(field), &value, std::min<u64>(field.bytes, 8));
    local().mark(position(field), field.bytes, kDefined);
  }

  // Up to 8 bytes at a generic address; zero if they are not there.
  u64 read(u64 address, u64 bytes) const {
    const Located located = locate(warp_, ptx::Space::generic, address);
    const u64 offset = address - located.base;
    if (!located.storage || !located.storage->holds(offset, bytes)) return 0;
    const Storage& storage = *located.storage;
    const u64 at = offset + lane_ * storage.lane_stride;
    if (!storage.any_defined(at, bytes) && storage.state[at] == kHoldsUndefined) {
      warp_.announce_undefined(op_, {lane_bit(lane_), storage.origin},
                               events::UndefinedUse::printed);
    }
    u64 value = 0;
    std::memcpy(&value, storage.data + at, bytes);
    return value;
  }

  bool can_reach(u64 address) const {
    return locate(warp_, ptx::Space::generic, address).storage != nullptr;
  }

  bool was_written(u64 address, u64 bytes) const {
    const auto [storage, base] = locate(warp_, ptx::Space::generic, address);
    if (!storage || !storage->holds(address - base, bytes)) return false;
    if (storage->undefined_bytes == 0) return true;
    const std::uint8_t* state = storage->state + (address - base) + lane_ * storage->lane_stride;
    return std::count(state, state + bytes, kNeverWritten) == 0;
  }

  std::string read_string(u64 address) const {
    std::string text;
    while (const u64 byte = read(address++, 1)) text += static_cast<char>(byte);
    return text;
  }

 private:
  template <class Value>
  Value argument_as(std::size_t index) const {
    Value value{};
    if (index >= site_.arguments.size()) return value;
    const Field& field = site_.arguments[index];
    std::memcpy(&value, local().data + position(field), std::min<u64>(field.bytes, sizeof value));
    return value;
  }

  Storage& local() const { return warp_.frame().local; }
  u64 position(const Field& field) const { return field.offset + lane_ * local().lane_stride; }

  Warp& warp_;
  const Op& op_;
  const CallSite& site_;
  int lane_;
};

class PrintfCall final : public PrintfMemory {
 public:
  PrintfCall(const BuiltinCall& call, const Memory& memory) : call_(call), memory_(memory) {}

  bool has_list() const override { return call_.argument(1) != 0; }
  std::optional<u64> listed(u64 offset, u64 bytes) const override {
    const u64 address = call_.argument(1) + offset;
    if (!call_.was_written(address, bytes)) return std::nullopt;
    return call_.read(address, bytes);
  }
  std::optional<std::string> string_at(u64 address) const override {
    if (!call_.can_reach(address)) return std::nullopt;
    return call_.read_string(address);
  }
  bool is_on_host(u64 address) const override {
    return !memory_.is_reserved(address) && is_mapped_on_host(address);
  }

 private:
  const BuiltinCall& call_;
  const Memory& memory_;
};

void device_printf(Warp& warp, const Op& op, LaneMask lanes) {
  Environment& environment = warp.grid().require_turn();
  for (const int lane : Lanes{lanes}) {
    const BuiltinCall call(warp, op, lane);
    const auto [text, arguments, fault] =
        format_on_device(call.argument(0), PrintfCall(call, environment.memory));
    if (fault)
      environment.audience.announce(&events::Listener::on_bad_format, warp.at(op), lane, *fault);
    if (fault && fault->ends_kernel) throw KernelStopped{Ending::illegal_address};
    environment.printed_bytes += text.size();
    if (environment.printed_bytes > environment.limits.printf_bytes) {
      warp.stop(op, {.reason = events::Stop::printf_flood,
                     .lane = lane,
                     .limit = environment.limits.printf_bytes});
    }
    environment.printed += text;
    call.set_result(arguments);
  }
}

void fail_assertion(Warp& warp, const Op& op, LaneMask lanes) {
  const BuiltinCall call(warp, op, first_lane(lanes));
  warp.stop(op, {.reason = events::Stop::assertion,
                 .lane = first_lane(lanes),
                 .detail = call.read_string(call.argument(0))});
}

void device_malloc(Warp& warp, const Op& op, LaneMask lanes) {
  const Grid& grid = warp.grid();
  Memory& memory = grid.require_turn().memory;
  Heap* const heap = grid.launch.heap;
  for (const int lane : Lanes{lanes}) {
    const BuiltinCall call(warp, op, lane);
    const Allocation* block =
        heap ? heap->allocate(memory, call.argument(0), warp.at(op).place, grid.launch.start.device)
             : nullptr;
    call.set_result(block ? block->buffer.address : 0);
  }
}

void device_free(Warp& warp, const Op& op, LaneMask lanes) {
  Environment& environment = warp.grid().require_turn();
  for (const int lane : Lanes{lanes}) {
    const u64 address = BuiltinCall(warp, op, lane).argument(0);
    if (address == 0) continue;
    Allocation* allocation = environment.memory.nearest(address);
    if (!allocation || allocation->is_freed || allocation->buffer.address != address ||
        !allocation->buffer.is_from_heap) {
      warp.stop(op, {.reason = events::Stop::bad_free, .lane = lane});
    }
    environment.audience.announce(&events::Listener::on_free, allocation->buffer);
    if (Heap* heap = warp.grid().launch.heap) heap->take_back(allocation->buffer);
    environment.memory.release(*allocation, warp.at(op).place);
  }
}

void call_runtime(Warp& warp, const Op& op, LaneMask lanes) {
  constexpr u64 kSteps = 100;  // So an endless loop of launches ends before memory does.
  warp.grid().require_turn();
  DeviceRuntime* runtime = warp.grid().launch.runtime;
  for (const int lane : Lanes{lanes}) {
    const BuiltinCall call(warp, op, lane);
    const std::optional<u64> result = runtime ? runtime->serve(call) : std::nullopt;
    if (!result) {
      warp.stop(op, {.reason = events::Stop::unsupported,
                     .lane = lane,
                     .detail = "a kernel's call of " + std::string(call.callee())});
    }
    call.set_result(*result);
    warp.grid().charge(kSteps);
  }
}

}  // namespace

bool calls_heap(const Routine& routine) {
  return std::ranges::any_of(routine.calls, [](const CallSite& call) {
    return call.callee == "malloc" || call.callee == "free";
  });
}

Step find_builtin(std::string_view name, const CallSite& call) {
  const std::size_t arguments = call.arguments.size();
  if (name == "vprintf" && arguments == 2) return device_printf;
  if (name == "__assertfail" && arguments != 0) return fail_assertion;
  if (name == "malloc" && arguments == 1) return device_malloc;
  if (name == "free" && arguments == 1) return device_free;
  if (name.starts_with("__cudaCDP2") || name == "cudaGraphSetConditional") return call_runtime;
  return nullptr;
}

}  // namespace warpwise::machine
