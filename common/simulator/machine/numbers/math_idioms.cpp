#include "simulator/machine/numbers/math_idioms.hpp"

#include <algorithm>
#include <numbers>
#include <span>

#include "simulator/machine/binding/binder.hpp"

namespace warpwise::machine {
namespace {

// A constant as a float and as a double.
struct RealConstant {
  u64 single, twofold;
};

class IdiomFinder {
 public:
  IdiomFinder(Binder& binder, const Definitions& definitions)
      : binder_(binder), defined_(definitions), code_(binder.routine().function->instructions) {}

  MathIdioms find() {
    if (find_whole_function()) return std::move(found_);
    for (const Instruction& step : code_) {
      if (is(step, "ex2", 2)) find_exp2(step);
      if (is(step, "mul", 3) || is(step, "fma", 4)) find_end_of_expf(step);
      if (is(step, "add", 3)) find_exp(step);
      if (is(step, "fma", 4)) find_log(step);
      if (is(step, "rsqrt", 2)) find_inverse_sine(step);
      if (is(step, "selp", 4)) find_powf(step);
      if (step.opcode() == "call") find_pow(step);
    }
    find_other_functions();
    return std::move(found_);
  }

 private:
  using Instruction = ptx::Instruction;
  using Operand = ptx::Operand;

  static constexpr RealConstant kZero{0, 0}, kOne{0x3f800000, 0x3ff0000000000000},
      kHalf{0x3f000000, 0x3fe0000000000000}, kInfinity{0x7f800000, 0x7ff0000000000000},
      kMinusInfinity{0xff800000, 0xfff0000000000000}, kLibraryNan{0x7fffffff, 0xfff8000000000000};
  // No function of interest is longer than this, before or after the instruction that shows it.
  static constexpr std::ptrdiff_t kReach = 110;

  static bool is(const Instruction& step, std::string_view opcode, std::size_t operand_count) {
    return step.operands.size() == operand_count && step.opcode() == opcode;
  }
  bool holds(const Operand& operand, RealConstant constant) const {
    return defined_.is_real(operand, constant.single) ||
           defined_.is_real(operand, constant.twofold);
  }
  static bool is_same_register(const Operand& a, const Operand& b) {
    return a.kind == Operand::reg && b.kind == Operand::reg && a.index == b.index;
  }
  std::span<const Instruction> after(const Instruction& step, std::ptrdiff_t most) const {
    return {&step + 1, &step + std::min(most + 1, code_.data() + code_.size() - &step)};
  }
  std::span<const Instruction> before(const Instruction& step, std::ptrdiff_t most) const {
    return {&step - std::min(most, &step - code_.data()), &step};
  }
  void add(const Instruction& step, const MathIdiom& idiom) { found_.at.emplace(&step, idiom); }

  // With -G, a function is not inlined, and so has its name.
  bool find_whole_function() {
    constexpr std::pair<std::string_view, MathIdiom> kFunctions[] = {
        {"exp", {MathIdiom::exp}},           {"log", {MathIdiom::log}},
        {"log2", {MathIdiom::log}},          {"log10", {MathIdiom::log}},
        {"log1p", {MathIdiom::log, 1}},      {"asin", {MathIdiom::inverse_sine}},
        {"acos", {MathIdiom::inverse_sine}}, {"pow", {MathIdiom::power}}};
    const ptx::Function& function = *binder_.routine().function;
    std::string_view name = function.name;
    const ptx::Type type = name.ends_with('f') ? kF32 : kF64;
    if (type == kF32) name.remove_suffix(1);
    const auto* known =
        std::ranges::find(kFunctions, name, [](auto& entry) { return entry.first; });
    if (known == std::end(kFunctions) || function.is_kernel) return false;
    MathIdiom idiom = known->second;
    for (const Instruction& step : code_) {
      if (is(step, "ld", 2) && step.mnemonic.starts_with("ld.param") &&
          step.operands[0].kind == Operand::reg && &step - code_.data() < 2)
        (idiom.x ? idiom.y : idiom.x.emplace()) = binder_.source(step.operands[0], type);
      if (!is(step, "st", 2) || !idiom.x || !is_followed_by_return(step)) continue;
      for (const Instruction* setter : defined_.all(step.operands[1])) add(*setter, idiom);
    }
    return true;
  }

  bool is_followed_by_return(const Instruction& step) const {
    return !after(step, 1).empty() && after(step, 1)[0].opcode() == "ret";
  }

  // A polynomial has constants that use all their digits, and other code has few.
  void find_other_functions() {
    constexpr std::size_t kFewestConstants = 3;
    std::map<int, std::set<u64>> constants;
    for (const Instruction& step : code_) {
      for (const Operand& operand : step.operands) {
        const bool is_real = operand.kind == Operand::single || operand.kind == Operand::real;
        if (is_real && (operand.value & 0xfff) != 0) constants[step.position].insert(operand.value);
      }
    }
    for (const auto& [step, idiom] : found_.at) {
      if (!idiom.is_building_block) constants.erase(step->position);
    }
    for (const auto& [position, values] : constants) {
      if (values.size() >= kFewestConstants) found_.positions_with_function.insert(position);
    }
  }

  // expf(x) is 2^n * ex2(x * log2(e) - n), where n is at most 126.
  bool is_ex2_of_expf(const Instruction* ex2) const {
    constexpr u64 kRestOfLog2E = 0x32a57060;
    return ex2 && defined_.factor_beside(defined_.only(ex2->operands[1], "fma", 4), kRestOfLog2E);
  }

  void find_exp2(const Instruction& step) {
    constexpr u64 kLog2E = 0x3fb8aa3b, kRestOfLn2 = 0x3102e308;
    if (is_ex2_of_expf(&step)) return add(step, {MathIdiom::exp, 126, std::numbers::ln2});
    const Operand* x = defined_.factor_beside(defined_.only(step.operands[1], "mul", 3), kLog2E);
    // This is __expf, unless sinhf or coshf has reduced the argument.
    if (x && !defined_.factor_beside(defined_.only(*x, "fma", 4), kRestOfLn2))
      add(step, {MathIdiom::exp, 0, std::numbers::ln2});
  }

  void find_end_of_expf(const Instruction& step) {
    if (is_ex2_of_expf(defined_.only(step.operands[1], "ex2", 2)) ||
        is_ex2_of_expf(defined_.only(step.operands[2], "ex2", 2)))
      add(step, {MathIdiom::exp_as_product});
  }

  // Far from 0, exp(x) is `x < 0 ? 0 : x + infinity`. Just before that, it is a product.
  void find_exp(const Instruction& sum) {
    const auto next = after(sum, 16);
    if (!defined_.is_real(sum.operands[2], kInfinity.twofold) || next.empty()) return;
    if (!is(next[0], "selp", 4) || !holds(next[0].operands[1], kZero) ||
        !is_same_register(next[0].operands[2], sum.operands[0]))
      return;
    add(sum, {MathIdiom::exp});
    for (const Instruction& step : next) {
      if (is(step, "mul", 3) && is_same_register(step.operands[0], next[0].operands[0]))
        add(step, {MathIdiom::exp_as_product});
    }
  }

  // Outside its domain, a logarithm is `x == 0 ? -infinity : x * infinity + infinity`. All but
  // log1p have scaled x up before, as they would a subnormal number.
  void find_log(const Instruction& fma) {
    constexpr RealConstant kScale{0x4b000000, 0x4350000000000000};
    if (!holds(fma.operands[2], kInfinity) || !holds(fma.operands[3], kInfinity)) return;
    MathIdiom idiom{.form = MathIdiom::log, .shift = 1, .is_building_block = true};
    for (const Instruction* setter : defined_.all(fma.operands[1])) {
      if (is(*setter, "selp", 4)) setter = defined_.only(setter->operands[1], "mul", 3);
      if (defined_.factor_beside(setter, kScale.single)) idiom = {idiom.form, 0, 0x1p-23};
      if (defined_.factor_beside(setter, kScale.twofold)) idiom = {idiom.form, 0, 0x1p-54};
    }
    add(fma, idiom);
    for (const Instruction& step : after(fma, 5)) {
      // The compiler may have moved a minus sign into the choice.
      if (is(step, "selp", 4) &&
          (holds(step.operands[1], kMinusInfinity) || holds(step.operands[1], kInfinity)) &&
          tests_for_zero(step.operands[3]))
        return add(step, {MathIdiom::log_of_zero});
    }
  }

  bool tests_for_zero(const Operand& predicate) const {
    const Instruction* test = defined_.only(predicate, "setp", 3);
    return test && test->mnemonic == "setp.eq.f32" && holds(test->operands[2], kZero);
  }

  // asin and acos take the root of 1/2 - |x|/2.
  void find_inverse_sine(const Instruction& root) {
    const Instruction* fma = defined_.only(root.operands[1], "fma", 4);
    if (!fma || !holds(fma->operands[3], kHalf)) return;
    const Operand* size = defined_.factor_beside(fma, kHalf.twofold | u64{1} << 63);
    if (const Operand* negated = defined_.factor_beside(fma, kHalf.single)) {
      if (const Instruction* neg = defined_.only(*negated, "neg", 2)) size = &neg->operands[1];
    }
    if (size && defined_.only(*size, "abs", 2)) add(root, {MathIdiom::inverse_sine, -0.5, -2});
  }

  const Operand* argument_of_abs(const Operand* size) const {
    const Instruction* abs = size ? defined_.only(*size, "abs", 2) : nullptr;
    return abs ? &abs->operands[1] : nullptr;
  }

  // Empty if an argument is neither a register nor a literal.
  std::optional<MathIdiom> power_of(const Operand* base, const Operand* exponent, ptx::Type type) {
    std::array<Reg, 2> arguments;
    for (int i = 0; i < 2; ++i) {
      const Operand* operand = i == 0 ? base : exponent;
      if (!operand || operand->negated) return {};
      const Operand* literal = defined_.literal(*operand);
      if (!literal && operand->kind != Operand::reg) return {};
      arguments[i] = binder_.source(literal ? *literal : *operand, type);
    }
    return MathIdiom{.form = MathIdiom::power, .x = arguments[0], .y = arguments[1]};
  }

  bool chooses_nan(const Instruction& step) const {
    return (is(step, "mov", 2) || is(step, "selp", 4)) && holds(step.operands[1], kLibraryNan);
  }

  // powf(x, y) chooses infinity or 0 if |log2|x| * y| is above 152.
  void find_powf(const Instruction& choice) {
    constexpr u64 kLimit = 0x43180000, kScale = 0x4b800000;
    const Instruction* test = defined_.only(choice.operands[3], "setp", 3);
    if (!test || !defined_.is_real(test->operands[2], kLimit)) return;
    const Operand* logarithm = argument_of_abs(&test->operands[1]);
    const Instruction* product = logarithm ? defined_.only(*logarithm, "mul", 3) : nullptr;
    if (!product) return;
    const Operand *base = nullptr, *exponent = &product->operands[2];
    for (const Instruction& step : before(*product, kReach / 2)) {
      if (const Operand* x = argument_of_abs(defined_.factor_beside(&step, kScale))) base = x;
    }
    // A constant base is left only in `x + y`, the result for NaN.
    for (const Instruction& step : after(choice, kReach)) {
      if (!base && is(step, "add", 3) && is_same_register(step.operands[2], *exponent) &&
          defined_.literal(step.operands[1]))
        base = &step.operands[1];
    }
    const std::optional<MathIdiom> idiom = power_of(base, exponent, kF32);
    if (!idiom) return;
    add(choice, *idiom);
    for (const auto& stretch : {before(choice, kReach), after(choice, kReach)}) {
      for (const Instruction& step : stretch) {
        const bool is_for_zero = step.mnemonic == "mov.b32" && step.operands.size() == 2 &&
                                 defined_.only(step.operands[1], "selp", 4);
        if (is_for_zero || chooses_nan(step)) add(step, *idiom);
      }
    }
  }

  // pow(x, y) calls a helper with |x|, then tests x + y, and ends with `... ? 1 : result`.
  void find_pow(const Instruction& call) {
    const auto is_helper = [](const Operand& operand) {
      return operand.text.find("__internal_accurate_pow") != std::string::npos;
    };
    if (std::ranges::none_of(call.operands, is_helper)) return;
    const auto rest = after(call, kReach);
    const auto sum = std::ranges::find_if(rest, [](const Instruction& step) {
      return is(step, "add", 3) && step.mnemonic == "add.f64";
    });
    if (sum == rest.end()) return;
    const Operand* x = nullptr;
    for (const Instruction& step : before(call, 2)) {
      if (!x && is(step, "st", 2)) x = argument_of_abs(&step.operands[1]);
    }
    const Operand *base = &sum->operands[1], *exponent = &sum->operands[2];
    if (x ? is_same_register(*x, *exponent) : defined_.literal(*exponent) != nullptr)
      std::swap(base, exponent);
    const std::optional<MathIdiom> idiom = power_of(base, exponent, kF64);
    if (!idiom) return;
    for (const Instruction& step : rest) {
      if (chooses_nan(step) || (is(step, "selp", 4) && holds(step.operands[1], kOne)))
        add(step, *idiom);
    }
  }

  Binder& binder_;
  const Definitions& defined_;
  const std::vector<Instruction>& code_;
  MathIdioms found_;
};

}  // namespace

MathIdioms find_math_idioms(Binder& binder, const Definitions& definitions) {
  return IdiomFinder(binder, definitions).find();
}

}  // namespace warpwise::machine
