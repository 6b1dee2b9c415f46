/// @file
/// Describes a step that gave NaN or infinity as the source code has it.
#pragma once

#include <optional>

#include "simulator/events/numbers.hpp"
#include "simulator/machine/binding/op.hpp"

namespace warpwise::machine {

/// What one lane puts into a floating-point op, and what it gets out.
struct LaneValues {
  /// Of a pair, it takes the half whose lowest bit is `shift`.
  LaneValues(const Op& op, const Inputs& inputs, u64 result_bits, int shift);

  std::array<double, 3> operands{};
  double result = 0;
};

/// The call of a math function that `op` is a part of, if that call as a whole gives such a result
/// from finite arguments. The op's registers must still hold its inputs.
std::optional<events::Calculation> failed_function(const Warp& warp, const Op& op, int lane,
                                                   const LaneValues& values);

/// The op itself, if it makes NaN of numbers or infinity of finite numbers.
std::optional<events::Calculation> failed_instruction(const Warp& warp, const Op& op, int lane,
                                                      const LaneValues& values);

}  // namespace warpwise::machine
