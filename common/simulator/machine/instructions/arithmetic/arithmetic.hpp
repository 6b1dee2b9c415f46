/// @file
/// What arithmetic instructions compute: a table for one lane, and fast versions for a whole warp.
#pragma once

#include <string_view>

#include "simulator/machine/binding/op.hpp"

namespace warpwise::machine {

struct Arithmetic {
  std::string_view name;  ///< The mnemonic without types, rounding and flags: `mul.wide`.
  /// The result's type, then the inputs': `t` the instruction's, `w` twice as wide, `s` its second
  /// type, `u` u32, `p` a predicate.
  std::string_view signature;
  LaneFunction compute;
  TaintRule taint_rule = TaintRule::any_input;
};

/// @return null for a name that is not in the table.
const Arithmetic* find_integer_arithmetic(std::string_view name);
/// @copydoc find_integer_arithmetic
const Arithmetic* find_real_arithmetic(std::string_view name);

/// `cvt`. A paired result takes its upper half from the first input.
u64 convert(const Modifiers& modifiers, const Inputs& in);

enum class InstructionSet { portable, best_available };

/// A function that gives the same bits as the table for all 32 lanes at once, or null.
VectorFunction find_vector_function(std::string_view name, const Modifiers& modifiers,
                                    InstructionSet set = InstructionSet::best_available);

/// Null unless `function` has floating-point results.
FiniteFunction finite_form_of(VectorFunction function);

Inputs inputs_in_lane(const Warp& warp, const Op& op, int lane);

/// The step of an op that has only a LaneFunction.
void compute_by_lane(Warp& warp, const Op& op, LaneMask lanes);

/// Whether this CPU runs the code that is compiled for wide vectors.
bool has_wide_vectors();

}  // namespace warpwise::machine
