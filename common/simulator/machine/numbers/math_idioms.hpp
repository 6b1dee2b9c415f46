/// @file
/// Recognises the instructions at which a function of CUDA's math library gives NaN or infinity.
///
/// nvcc inlines `expf` and its kin without a trace of their names. So they are known by their
/// constants. One that is not recognised is described by its single instructions.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "simulator/machine/binding/op.hpp"
#include "simulator/machine/numbers/definitions.hpp"

namespace warpwise::machine {

class Binder;

/// Which function an instruction belongs to, and how to get its arguments back.
struct MathIdiom {
  enum Form : std::uint8_t {
    exp,
    log,
    inverse_sine,
    power,
    exp_as_product,  ///< The result is the product of the instruction's inputs.
    log_of_zero,     ///< A `selp` whose first choice stands for log(0).
  };
  Form form;
  /// The argument is (`x` + `shift`) * `scale`.
  double shift = 0, scale = 1;
  std::optional<Reg> x;            ///< Without it, the instruction's first input.
  Reg y;                           ///< The exponent of a power.
  bool is_building_block = false;  ///< Other functions are built on this one.
};

struct MathIdioms {
  std::multimap<const ptx::Instruction*, MathIdiom> at;
  /// The source positions that seem to call a math function which was not recognised.
  std::set<int> positions_with_function;
};

MathIdioms find_math_idioms(Binder& binder, const Definitions& definitions);

}  // namespace warpwise::machine
