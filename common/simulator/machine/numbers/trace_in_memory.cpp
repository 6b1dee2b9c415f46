// How the marks of NaN and infinity rest in shared and local memory, and end in global memory.
#include <cmath>
#include <cstring>

#include "simulator/machine/memory/request.hpp"
#include "simulator/machine/numbers/formats.hpp"
#include "simulator/machine/numbers/number_trace.hpp"

namespace warpwise::machine {
namespace {

// The first entry that may reach `bytes`.
auto first_near(auto& marked, const std::uint8_t* bytes) {
  auto entry = marked.lower_bound(bytes);
  if (entry == marked.begin()) return entry;
  const auto previous = std::prev(entry);
  return previous->first + previous->second.count > bytes ? previous : entry;
}

// Reciprocals of directions, and logarithms of probabilities, are often kept as infinities.
bool is_usual_infinity(const events::Calculation& birth, double value, bool was_computed_with) {
  if (birth.kind == events::Calculation::logarithm) return value < 0;
  return birth.kind == events::Calculation::quotient && std::abs(birth.operands[0]) == 1 &&
         std::isinf(value) && !was_computed_with;
}

}  // namespace

std::optional<NumberTrace::Target> NumberTrace::target_of(Warp& warp, const Op& op, int lane,
                                                          int element) {
  const u64 bytes = op.modifiers.type.bytes();
  u64 address = warp.get(op.in[0], lane) + op.offset + element * bytes;
  if (!op.in[0].wide) address = static_cast<u32>(address);
  const auto [storage, base] = locate(warp, op.space, address);
  const u64 offset = address - base;
  if (!storage || !storage->holds(offset, bytes)) return {};
  return Target{storage, offset, storage->data + offset + lane * storage->lane_stride};
}

NumberTrace::Mark NumberTrace::mark_in_memory(const std::uint8_t* bytes, u64 count) const {
  const auto entry = first_near(memory_, bytes);
  return entry != memory_.end() && entry->first < bytes + count ? entry->second.mark : Mark{};
}

void NumberTrace::mark_memory(const std::uint8_t* bytes, u64 count, Mark mark) {
  memory_.erase(first_near(memory_, bytes), memory_.lower_bound(bytes + count));
  if (mark.birth != 0) memory_[bytes] = {mark, count};
}

void NumberTrace::copy(const std::uint8_t* to, const std::uint8_t* from, u64 bytes) {
  if (bytes == 0) return;
  mark_memory(to, bytes, {});
  const std::vector<std::pair<const std::uint8_t*, MarkedBytes>> entries(
      memory_.lower_bound(from), memory_.lower_bound(from + bytes));
  for (const auto& [start, marked_bytes] : entries) memory_[to + (start - from)] = marked_bytes;
}

void NumberTrace::follow_load(Warp& warp, const Op& op, LaneMask lanes) {
  for (int element = 0; element < op.count; ++element) {
    clear(op.out[element], lanes);
    if (memory_.empty() || op.space == ptx::Space::global) continue;
    for (const int lane : Lanes{lanes}) {
      if (const std::optional<Target> target = target_of(warp, op, lane, element))
        set_mark(op.out[element], lane, mark_in_memory(target->bytes, op.modifiers.type.bytes()));
    }
  }
}

void NumberTrace::follow_store(Warp& warp, const Op& op, LaneMask lanes) {
  const bool may_overwrite_marks = !memory_.empty() && op.space != ptx::Space::global;
  for (int element = 0; element < op.count; ++element) {
    const Reg value = op.in[1 + element];
    for (const int lane : Lanes{may_overwrite_marks ? lanes : lanes & marked(value)}) {
      const std::optional<Target> target = target_of(warp, op, lane, element);
      if (!target) continue;
      if (target->storage->buffer->is_private()) {
        mark_memory(target->bytes, op.modifiers.type.bytes(), mark_of(value, lane));
      } else if (reaches_result(warp, op, lane, *target, warp.get(value, lane),
                                mark_of(value, lane))) {
        break;
      }
    }
  }
}

void NumberTrace::follow_atomic(Warp& warp, const Op& op, LaneMask lanes) {
  const Reg value = op.in[op.strength == events::Strength::compare_and_swap ? 2 : 1];
  const u64 bytes = op.modifiers.type.bytes();
  for (const int lane : Lanes{memory_.empty() ? lanes & marked(value) : lanes}) {
    const std::optional<Target> target = target_of(warp, op, lane, 0);
    const Mark mark = mark_of(value, lane);
    if (!target || mark.birth == 0) continue;
    if (target->storage->buffer->is_private()) {
      mark_memory(target->bytes, bytes, mark);
    } else if (reaches_result(warp, op, lane, *target, warp.get(value, lane), mark)) {
      break;
    }
  }
  clear(op.out[0], lanes);
}

// Sums in half precision overflow so soon that these atomics are worked out beforehand.
void NumberTrace::follow_sum_of_halves(Warp& warp, const Op& op, LaneMask lanes) {
  const ptx::Type type = op.modifiers.type;
  Op sum = op;
  sum.out_type = type, sum.in_types = {type, type};
  std::map<const std::uint8_t*, u64> totals;
  for (const int lane : Lanes{lanes}) {
    const std::optional<Target> target = target_of(warp, op, lane, 0);
    if (!target) continue;
    const bool is_private = target->storage->buffer->is_private();
    if (!is_private) warp.grid().require_turn();
    const auto [total, is_new] = totals.try_emplace(target->bytes);
    if (is_new) std::memcpy(&total->second, target->bytes, type.bytes());
    const Inputs inputs{total->second, extend(warp.get(op.in[1], lane), type)};
    total->second = op.lane(op.modifiers, inputs);
    const Mark mark =
        mark_of_result(warp, sum, lane, inputs, total->second,
                       {mark_in_memory(target->bytes, type.bytes()), mark_of(op.in[1], lane)});
    if (is_private) {
      mark_memory(target->bytes, type.bytes(), mark);
    } else if (reaches_result(warp, op, lane, *target, total->second, mark)) {
      break;
    }
  }
  clear(op.out[0], lanes);
}

bool NumberTrace::reaches_result(Warp& warp, const Op& op, int lane, const Target& target, u64 bits,
                                 Mark mark) const {
  const ptx::Type type = op.modifiers.type;
  // Libraries and vector accesses move pairs of halves as floats, and floats as integers.
  const bool is_pair = type_of(mark.format).bits == 16;
  const RealFormat format = type.is_real() && !is_pair ? format_of(type) : mark.format;
  const int shift = find_not_finite(bits, type.bits, format);
  if (mark.birth == 0 || shift < 0) return false;
  const Birth& birth = births_[mark.birth];
  events::NotFinite event{.birth = birth.calculation,
                          .value = value_in(format, bits >> shift),
                          .at = warp.at(op),
                          .lane = lane,
                          .operation = op.number_role == NumberRole::stores
                                           ? events::Operation::store
                                           : events::Operation::atomic,
                          .buffer = target.storage->buffer,
                          .offset = target.offset,
                          .element_bytes = type.bytes()};
  if (is_usual_infinity(event.birth, event.value, mark.was_computed_with)) return false;
  if (birth.infinity != 0)
    event.step_to_nan = std::exchange(event.birth, births_[birth.infinity].calculation);
  warp.grid().audience.announce(&events::Listener::on_not_finite, event);
  return true;
}

}  // namespace warpwise::machine
