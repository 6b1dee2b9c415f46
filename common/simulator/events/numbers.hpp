/// @file
/// The event of a NaN or an infinity that a kernel made, and that reaches a result.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "simulator/events/events.hpp"

namespace warpwise::events {

enum class RealFormat : std::uint8_t { half, bfloat, single, twofold };

/// One thread's step whose result is NaN or infinite. A math function counts as one step.
struct Calculation {
  enum Kind : std::uint8_t {
    sum,
    difference,
    product,
    product_and_sum,
    quotient,
    square_root,
    reciprocal_square_root,
    exponential,
    logarithm,
    power,
    inverse_sine,  ///< Or cosine. The operand is the argument's size.
    sine,          ///< Or cosine.
    conversion,
  };
  Kind kind = sum;
  std::array<double, 3> operands{};
  double result = 0;
  RealFormat format = RealFormat::single;  ///< Of the result.
  bool may_be_inside_function = false;     ///< Of the math library, which was not recognised.
  WarpAt at;
  int lane = 0;
};

/// Such a value is written to global memory.
struct NotFinite {
  Calculation birth;
  std::optional<Calculation> step_to_nan;  ///< If it was born as an infinity, and is NaN by now.
  double value = 0;
  WarpAt at;
  int lane = 0;
  Operation operation = Operation::store;
  const Buffer* buffer = nullptr;
  std::uint64_t offset = 0;
  int element_bytes = 0;
};

}  // namespace warpwise::events
