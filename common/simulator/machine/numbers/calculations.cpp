#include "simulator/machine/numbers/calculations.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "simulator/machine/execution/warp.hpp"
#include "simulator/machine/numbers/formats.hpp"
#include "simulator/machine/numbers/math_idioms.hpp"

namespace warpwise::machine {
namespace {

using events::Calculation;

Calculation calculation_of(Calculation::Kind kind, double a, double b = 0, double c = 0) {
  return {.kind = kind, .operands = {a, b, c}};
}

bool overflows(double value, RealFormat format) {
  return std::abs(value) > (format == RealFormat::single ? FLT_MAX : DBL_MAX);
}

std::optional<Calculation> call_behind(const MathIdiom& idiom, const Warp& warp, const Op& op,
                                       int lane, const LaneValues& values) {
  const RealFormat format = format_of(op.out_type);
  const double a = values.operands[0], b = values.operands[1];
  const double x =
      ((idiom.x ? value_in(format, warp.get(*idiom.x, lane)) : a) + idiom.shift) * idiom.scale;
  if (idiom.form == MathIdiom::log_of_zero) {
    if (warp.get(op.in[2], lane) == 0) return {};
    return calculation_of(Calculation::logarithm, 0);
  }
  if (!std::isfinite(x)) return {};
  switch (idiom.form) {
    case MathIdiom::exp_as_product:
      if (!std::isfinite(b) || !overflows(a * b, format)) return {};
      return calculation_of(Calculation::exponential, std::log(a) + std::log(b));
    case MathIdiom::exp:
      if (!overflows(std::exp(x), format)) return {};
      return calculation_of(Calculation::exponential, x);
    case MathIdiom::log:
      if (x > 0) return {};
      return calculation_of(Calculation::logarithm, x);
    case MathIdiom::inverse_sine:
      if (std::abs(x) <= 1) return {};
      return calculation_of(Calculation::inverse_sine, std::abs(x));
    default:
      const double y = value_in(format, warp.get(idiom.y, lane)), power = std::pow(x, y);
      const bool agrees = std::isnan(values.result) ? std::isnan(power) : overflows(power, format);
      if (!std::isfinite(y) || !agrees) return {};
      return calculation_of(Calculation::power, x, y);
  }
}

std::optional<Calculation> instruction_behind(std::string_view opcode, const LaneValues& values) {
  constexpr std::pair<std::string_view, Calculation::Kind> kKinds[] = {
      {"add", Calculation::sum},
      {"atom", Calculation::sum},
      {"red", Calculation::sum},
      {"sub", Calculation::difference},
      {"mul", Calculation::product},
      {"fma", Calculation::product_and_sum},
      {"mad", Calculation::product_and_sum},
      {"div", Calculation::quotient},
      {"sqrt", Calculation::square_root},
      {"rsqrt", Calculation::reciprocal_square_root},
      {"lg2", Calculation::logarithm},
      {"sin", Calculation::sine},
      {"cos", Calculation::sine},
      {"cvt", Calculation::conversion}};
  const auto [a, b, c] = values.operands;
  if (opcode == "rcp") return calculation_of(Calculation::quotient, 1, a);
  if (opcode == "ex2") return calculation_of(Calculation::power, 2, a);
  // Before compute capability 8.0, bfloat16 adds and multiplies with an fma.
  if (opcode == "fma" && c == 0) return calculation_of(Calculation::product, a, b);
  if (opcode == "fma" && b == 1) return calculation_of(Calculation::sum, a, c);
  for (const auto& [name, kind] : kKinds) {
    if (name == opcode) return calculation_of(kind, a, b, c);
  }
  return {};
}

void complete(Calculation& calculation, const Warp& warp, const Op& op, int lane, double result) {
  calculation.result = result;
  calculation.format = format_of(op.out_type);
  calculation.at = warp.at(op);
  calculation.lane = lane;
}

}  // namespace

LaneValues::LaneValues(const Op& op, const Inputs& inputs, u64 result_bits, int shift)
    : result(value_in(format_of(op.out_type), result_bits >> shift)) {
  std::array<u64, 3> bits = {inputs.a, inputs.b, inputs.c};
  // A conversion to a pair takes its lower half from the second input.
  if (op.out_type.paired && !op.in_types[0].paired) bits = {shift == 0 ? inputs.b : inputs.a};
  for (std::size_t i = 0; i < bits.size(); ++i) {
    const ptx::Type type = op.in_types[i];
    if (type.is_real()) operands[i] = real_value(bits[i] >> (type.paired ? shift : 0), type);
    if (type.kind == ptx::Type::unsigned_int) operands[i] = static_cast<double>(bits[i]);
    if (type.kind == ptx::Type::signed_int)
      operands[i] = static_cast<double>(static_cast<i64>(bits[i]));
  }
}

std::optional<Calculation> failed_function(const Warp& warp, const Op& op, int lane,
                                           const LaneValues& values) {
  const auto [first, last] = warp.frame().routine->math_idioms->at.equal_range(op.instruction);
  for (auto idiom = first; idiom != last; ++idiom) {
    if (std::optional<Calculation> call = call_behind(idiom->second, warp, op, lane, values)) {
      const bool is_log_of_zero = call->kind == Calculation::logarithm && call->operands[0] == 0;
      complete(*call, warp, op, lane, is_log_of_zero ? -HUGE_VAL : values.result);
      call->may_be_inside_function = idiom->second.is_building_block;
      return call;
    }
  }
  return {};
}

std::optional<Calculation> failed_instruction(const Warp& warp, const Op& op, int lane,
                                              const LaneValues& values) {
  // The largest number is a usual stand-in for infinity.
  const auto explains_result = [&](double operand) {
    if (std::isnan(values.result)) return std::isnan(operand);
    return std::abs(operand) == FLT_MAX || !(std::abs(operand) < DBL_MAX);
  };
  if (std::ranges::any_of(values.operands, explains_result)) return {};
  std::optional<Calculation> step = instruction_behind(op.instruction->opcode(), values);
  if (!step) return {};
  complete(*step, warp, op, lane, values.result);
  step->may_be_inside_function =
      warp.frame().routine->math_idioms->positions_with_function.contains(op.instruction->position);
  return step;
}

}  // namespace warpwise::machine
