// How undefined values travel through registers. Copying or computing with one is harmless; it is
// announced where it decides something.
#include "simulator/machine/execution/warp.hpp"

namespace warpwise::machine {

Taint Warp::undefined_in(const Op& op, Reg reg, LaneMask lanes) {
  Taint undefined{taint(reg).lanes & lanes, taint(reg).origin};
  if (undefined.lanes != 0 && undefined.origin == 0) {
    undefined.origin = grid_.remember({.source = events::Origin::variable, .place = at(op).place});
  }
  return undefined;
}

Taint Warp::result_taint(const Op& op, LaneMask lanes) {
  const auto undefined = [&](int input) { return taint(op.in[input]).lanes; };
  const auto defined_zero = [&](int input) {
    LaneMask zero = 0;
    for (const int lane : Lanes{lanes}) zero |= get(op.in[input], lane) == 0 ? lane_bit(lane) : 0;
    return zero & ~undefined(input);
  };
  const auto defined_true = [&](int input) { return true_lanes(op.in[input]) & ~undefined(input); };

  LaneMask result = undefined(0) | undefined(1) | undefined(2) | undefined(3);
  if (op.taint_rule == TaintRule::all_inputs) {
    result = undefined(0) & undefined(1);
  } else if (op.taint_rule == TaintRule::selected_input) {
    const LaneMask first = true_lanes(op.in[2]);
    result = (undefined(0) & first) | (undefined(1) & ~first) | undefined(2);
  } else if (op.taint_rule == TaintRule::unless_zero) {
    result &= ~defined_zero(0) & ~defined_zero(1);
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
