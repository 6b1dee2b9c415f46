// A NaN or an infinity that a kernel computes, and that reaches global memory.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "simulator/checks/checks.hpp"
#include "simulator/wording/wording.hpp"

namespace warpwise::checks {
namespace {

using events::Calculation;
using events::RealFormat;

struct FormatWords {
  const char* name;
  const char* largest;
  const char* largest_for_exp;
};

FormatWords words_for(RealFormat format) {
  constexpr FormatWords kWords[] = {{"half", "65504", "11"},
                                    {"bfloat16", "about 3.4e38", "88"},
                                    {"float", "about 3.4e38", "88"},
                                    {"double", "about 1.8e308", "709"}};
  return kWords[static_cast<int>(format)];
}

std::string number_text(double value) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value < 0 ? "-infinity" : "infinity";
  // Six digits are enough, except to show that a number is not quite 1.
  const std::string text = fmt::format("{:.6g}", value);
  return text == "1" && value != 1 ? fmt::format("{:.9g}", value) : text;
}

std::string formula(const Calculation& step) {
  const auto later = [](double value) {
    return value < 0 ? '(' + number_text(value) + ')' : number_text(value);
  };
  std::string a = number_text(step.operands[0]), b = later(step.operands[1]);
  switch (step.kind) {
    case Calculation::sum:
      return fmt::format("{} + {}", a, b);
    case Calculation::difference:
      return fmt::format("{} - {}", a, b);
    case Calculation::product:
      return fmt::format("{} * {}", a, b);
    case Calculation::product_and_sum:
      return fmt::format("{} * {} + {}", a, b, later(step.operands[2]));
    case Calculation::quotient:
      return fmt::format("{} / {}", a, b);
    case Calculation::square_root:
      return fmt::format("sqrt({})", a);
    case Calculation::reciprocal_square_root:
      return fmt::format("1 / sqrt({})", a);
    case Calculation::exponential:
      return fmt::format("exp({})", a);
    case Calculation::logarithm:
      return fmt::format("log({})", a);
    case Calculation::power:
      return fmt::format("pow({}, {})", a, number_text(step.operands[1]));
    case Calculation::inverse_sine:
      return fmt::format("asin or acos of a number of size {}", a);
    case Calculation::sine:
      return fmt::format("the sine or cosine of {}", a);
    default:
      return a;
  }
}

bool has_infinite_operand(const Calculation& step) {
  return std::ranges::any_of(step.operands, [](double operand) { return std::isinf(operand); });
}

bool divides_by_zero(const Calculation& step) {
  if (step.kind == Calculation::quotient) return step.operands[1] == 0;
  return step.operands[0] == 0 &&
         (step.kind == Calculation::reciprocal_square_root || step.kind == Calculation::power);
}

bool is_overflow(const Calculation& step) {
  return std::isinf(step.result) && !divides_by_zero(step) && step.kind != Calculation::logarithm;
}

// Follows "thread 3 of block 0".
std::string birth_text(const Calculation& step) {
  const std::string result = number_text(step.result);
  const char* format = words_for(step.format).name;
  if (step.kind == Calculation::conversion)
    return fmt::format("converts {} to a {}, which overflows to {}", formula(step), format, result);
  if (is_overflow(step))
    return fmt::format("computes {}, which overflows a {} and gives {}", formula(step), format,
                       result);
  return fmt::format("computes {}, which gives {}", formula(step), result);
}

std::string cure_for_overflow(const Calculation& step) {
  const FormatWords format = words_for(step.format);
  if (step.kind == Calculation::exponential) {
    return fmt::format(
        "In a {}, exp overflows when its argument is above about {}. In a softmax or a similar "
        "quotient, subtract the largest argument from all of them first.",
        format.name, format.largest_for_exp);
  }
  return fmt::format("The largest {} is {}. {}", format.name, format.largest,
                     step.format == RealFormat::half
                         ? "Keep sums and products in a float, and scale a result down before you "
                           "convert it to a half."
                         : "Scale the values down. If they grow from step to step, check the "
                           "formula and the size of the step.");
}

std::string cure_for(const Calculation& step) {
  if (is_overflow(step)) return cure_for_overflow(step);
  if (divides_by_zero(step)) {
    return "The divisor is zero, as it is for an empty group, a vector of length 0 or the distance "
           "from a point to itself. Test for that case first, or add a small number to the "
           "divisor.";
  }
  if (has_infinite_operand(step)) {
    return "Infinity minus infinity, 0 times infinity and infinity divided by infinity have no "
           "value. If the infinity is a mask or a starting value, test for it before this step.";
  }
  switch (step.kind) {
    case Calculation::logarithm:
      return "Only a positive number has a finite logarithm. Skip the other values, or raise them "
             "to a small positive number with fmaxf.";
    case Calculation::power:
      return "A negative number has no power with a fractional exponent. Limit the base with "
             "fmaxf(x, 0), or use cbrtf for a cube root.";
    case Calculation::inverse_sine:
      return "These functions take only numbers from -1 to 1, and rounding can move a result just "
             "outside. Limit it with fminf(fmaxf(x, -1), 1).";
    default:
      return "A negative number has no square root. If rounding made it slightly negative, as it "
             "can a variance, use fmaxf(x, 0).";
  }
}

class NotFiniteCheck : public events::Listener {
 public:
  explicit NotFiniteCheck(FindingLog& log) : log_(log) {}

  void on_not_finite(const events::NotFinite& event) override {
    const Calculation& birth = event.birth;
    // An infinity in the data is then most likely the one that has been reported.
    if (has_reported_infinity_ && has_infinite_operand(birth)) return;
    if (!log_.is_first("not finite", birth.at.place)) return;
    has_reported_infinity_ |= std::isinf(event.value);

    std::string message = fmt::format(
        "{} {}.", wording::in_kernel(log_.kernel(), birth.at, birth.lane), birth_text(birth));
    if (birth.may_be_inside_function)
      message += " That step may be a part of a math function that the line calls.";
    if (event.step_to_nan) {
      message += fmt::format(" Then {} gives NaN{}.", formula(*event.step_to_nan),
                             where(event.step_to_nan->at, birth));
    }
    message += fmt::format(
        " As a result, {} {} {} {} {}{}.\n{}",
        wording::thread_name(log_.kernel(), event.at.block,
                             event.at.warp * events::kWarpSize + event.lane),
        event.operation == events::Operation::store ? "stores" : "atomically puts",
        number_text(event.value), event.operation == events::Operation::store ? "in" : "into",
        wording::element_name(*event.buffer, static_cast<std::int64_t>(event.offset),
                              event.element_bytes),
        where(event.at, birth), cure_for(birth));
    log_.add({.kind = "not-finite",
              .severity = report::Severity::warning,
              .message = std::move(message),
              .places = {birth.at.place, event.step_to_nan ? event.step_to_nan->at.place : nullptr,
                         event.at.place}});
  }

 private:
  static std::string where(const events::WarpAt& at, const Calculation& birth) {
    if (!at.place || at.place == birth.at.place) return "";
    return " at " + wording::line_name(at.place, birth.at.place);
  }

  FindingLog& log_;
  bool has_reported_infinity_ = false;
};

WARPWISE_CHECK(NotFiniteCheck, Runs::with_checks);

}  // namespace
}  // namespace warpwise::checks
