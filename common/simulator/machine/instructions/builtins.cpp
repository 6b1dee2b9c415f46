#include "simulator/machine/instructions/builtins.hpp"

#include <cstdio>
#include <cstring>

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

// The arguments of printf lie one after another, each aligned to its size.
struct PrintfArguments {
  const BuiltinCall& call;
  u64 address;
  int count = 0;

  u64 next(u64 bytes) {
    address = (address + bytes - 1) / bytes * bytes + bytes;
    ++count;
    return call.read(address - bytes, bytes);
  }
};

template <class Value>
std::string printed(const std::string& specification, Value value) {
  constexpr int kLongestField = 1 << 16;
  const int length =
      std::clamp(std::snprintf(nullptr, 0, specification.c_str(), value), 0, kLongestField);
  std::string text(length, ' ');
  std::snprintf(text.data(), text.size() + 1, specification.c_str(), value);
  return text;
}

// Formats the conversion at the start of `format`, just after its %, and removes it.
std::string print_conversion(std::string_view& format, PrintfArguments& arguments) {
  const auto is_next = [&](std::string_view set) {
    return !format.empty() && set.find(format[0]) != std::string_view::npos;
  };
  std::string specification = "%";
  for (; is_next("-+ #.*0123456789"); format.remove_prefix(1)) {
    specification += format[0] == '*' ? std::to_string(static_cast<i32>(arguments.next(4)))
                                      : std::string(1, format[0]);
  }
  std::string length;
  for (; is_next("hlzjt"); format.remove_prefix(1)) length += format[0];
  if (format.empty()) return specification + length;
  const bool is_integer = is_next("diouxXc"), is_real = is_next("eEfFgGaA");
  const char conversion = format[0];
  format.remove_prefix(1);
  if (is_real) return printed(specification + conversion, std::bit_cast<double>(arguments.next(8)));
  if (is_integer && conversion != 'c' && length.find_first_not_of('h') != std::string::npos) {
    return printed(specification + "ll" + conversion,
                   static_cast<unsigned long long>(arguments.next(8)));
  }
  if (is_integer) {
    return printed(specification + (conversion == 'c' ? "" : length) + conversion,
                   static_cast<u32>(arguments.next(4)));
  }
  if (conversion == 'p')
    return printed(specification + 'p', reinterpret_cast<void*>(arguments.next(8)));
  if (conversion == 's') {
    const u64 address = arguments.next(8);
    return printed(specification + 's',
                   address == 0 ? "(null)" : arguments.call.read_string(address).c_str());
  }
  return conversion == '%' ? "%" : specification + length + conversion;
}

void device_printf(Warp& warp, const Op& op, LaneMask lanes) {
  Environment& environment = warp.grid().require_turn();
  for (const int lane : Lanes{lanes}) {
    const BuiltinCall call(warp, op, lane);
    const std::string whole_format = call.read_string(call.argument(0));
    PrintfArguments arguments{call, call.argument(1)};
    std::string text;
    for (std::string_view format = whole_format; !format.empty();) {
      const char character = format[0];
      format.remove_prefix(1);
      text += character == '%' ? print_conversion(format, arguments) : std::string(1, character);
    }
    environment.printed_bytes += text.size();
    if (environment.printed_bytes > environment.limits.printf_bytes) {
      warp.stop(op, {.reason = events::Stop::printf_flood,
                     .lane = lane,
                     .limit = environment.limits.printf_bytes});
    }
    environment.printed += text;
    call.set_result(arguments.count);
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
  for (const int lane : Lanes{lanes}) {
    const BuiltinCall call(warp, op, lane);
    try {
      call.set_result(memory
                          .allocate(events::BufferKind::global, call.argument(0), warp.at(op).place,
                                    grid.launch.start.device)
                          .buffer.address);
    } catch (const std::bad_alloc&) {
      call.set_result(0);
    }
  }
}

void device_free(Warp& warp, const Op& op, LaneMask lanes) {
  Environment& environment = warp.grid().require_turn();
  for (const int lane : Lanes{lanes}) {
    const u64 address = BuiltinCall(warp, op, lane).argument(0);
    if (address == 0) continue;
    Allocation* allocation = environment.memory.nearest(address);
    if (!allocation || allocation->is_freed || allocation->buffer.address != address ||
        !allocation->buffer.allocated) {
      warp.stop(op, {.reason = events::Stop::bad_free, .lane = lane});
    }
    environment.audience.announce(&events::Listener::on_free, allocation->buffer);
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
