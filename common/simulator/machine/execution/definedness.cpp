// How undefined values travel through registers. Copying or computing with one is harmless; it is
// announced where it decides something.
#include <bit>

#include "simulator/machine/execution/warp.hpp"

namespace warpwise::machine {
namespace {

// To set a bit-field, a thread reads its word, clears the field and writes the word back. Bits are
// not tracked one by one, so the whole word then counts as defined.
bool clears_a_field(u64 mask, ptx::Type type) {
  if (!type.is_integer()) return false;
  mask <<= 64 - type.bits;
  return mask >> 63 != 0 || std::popcount(mask) > type.bits / 2;
}

}  // namespace

Taint Warp::undefined_in(const Op& op, Reg reg, LaneMask lanes) {
  Taint undefined{taint(reg).lanes & lanes, taint(reg).origin};
  if (undefined.lanes != 0 && undefined.origin == 0) {
    undefined.origin = grid_.remember({.source = events::Origin::variable, .place = at(op).place});
  }
  return undefined;
}

Taint Warp::result_taint(const Op& op, LaneMask lanes) {
  const auto undefined = [&](int input) { return taint(op.in[input]).lanes; };
  const auto defines_result = [&](int input) {
    LaneMask defining = 0;
    for (const int lane : Lanes{lanes}) {
      const u64 mask = get(op.in[input], lane);
      if (mask == 0 || clears_a_field(mask, op.modifiers.type)) defining |= lane_bit(lane);
    }
    return defining & ~undefined(input);
  };
  const auto defined_true = [&](int input) { return true_lanes(op.in[input]) & ~undefined(input); };

  LaneMask result = undefined(0) | undefined(1) | undefined(2) | undefined(3);
  if (op.taint_rule == TaintRule::all_inputs) {
    result = undefined(0) & undefined(1);
  } else if (op.taint_rule == TaintRule::selected_input) {
    const LaneMask first = true_lanes(op.in[2]);
    result = (undefined(0) & first) | (undefined(1) & ~first) | undefined(2);
  } else if (op.taint_rule == TaintRule::unless_zero) {
    result &= ~defines_result(0) & ~defines_result(1);
  } else if (op.taint_rule == TaintRule::unless_true) {
    result &= ~defined_true(0) & ~defined_true(1);
  }
  result &= lanes;
  for (int input = 0; input < 4; ++input) {
    const Taint cause = undefined_in(op, op.in[input], result);
    if (cause.lanes == 0) continue;
    events::Origin origin = grid_.origin(cause.origin);
    // Nobody computes with padding.
    const bool was_padding = std::exchange(origin.may_be_padding, false);
    return {result, was_padding ? grid_.remember(origin) : cause.origin};
  }
  return {};
}

void Warp::announce_undefined(const Op& op, Taint undefined, events::UndefinedUse::Use use) {
  grid_.audience.announce(&events::Listener::on_undefined_use,
                          events::UndefinedUse{use, at(op), first_lane(undefined.lanes),
                                               grid_.origin(undefined.origin)});
}

}  // namespace warpwise::machine
