// Chooses the code for an arithmetic instruction. Those with several results become several ops.
#include "simulator/machine/binding/binder.hpp"
#include "simulator/machine/execution/warp.hpp"
#include "simulator/machine/instructions/arithmetic/arithmetic.hpp"
#include "simulator/machine/instructions/arithmetic/reals.hpp"

namespace warpwise::machine {
namespace {

const Arithmetic& arithmetic_for(std::string_view name, Modifiers& modifiers) {
  static constexpr Arithmetic kConvert{"cvt", "ts", convert}, kConvertPair{"cvt", "tss", convert};
  if (name == "cvt") {
    if (modifiers.source.kind == ptx::Type::none || modifiers.source.paired) throw Unsupported();
    return modifiers.type.paired ? kConvertPair : kConvert;
  }
  if (name == "mov" || name == "selp") {
    if (modifiers.type.is_real()) modifiers.type = {ptx::Type::untyped, modifiers.type.bits};
  }
  const Arithmetic* found =
      modifiers.type.is_real() ? find_real_arithmetic(name) : find_integer_arithmetic(name);
  if (!found) throw Unsupported();
  return *found;
}

ptx::Type type_for(char letter, const Modifiers& modifiers) {
  switch (letter) {
    case 'w':
      if (modifiers.type.bits > 32) throw Unsupported();
      return {modifiers.type.kind, static_cast<std::uint8_t>(2 * modifiers.type.bits)};
    case 's':
      return modifiers.source;
    case 'u':
      return kU32;
    case 'p':
      return kPredicate;
    default:
      return modifiers.type;
  }
}

Modifiers take_modifiers(Mnemonic& mnemonic) {
  Modifiers modifiers{.type = mnemonic.type()};
  if (mnemonic.type_count() > 1) modifiers.source = mnemonic.type(1);
  const int rounding = mnemonic.take_one_of({"rn", "rz", "rm", "rp", "rni", "rzi", "rmi", "rpi"});
  if (rounding >= 0) modifiers.rounding = static_cast<Rounding>(rounding % 4);
  modifiers.to_integral = rounding >= 4;
  modifiers.flush = mnemonic.take("ftz");
  modifiers.saturate = mnemonic.take("sat");
  modifiers.relu = modifiers.type.is_real() && mnemonic.take("relu");
  modifiers.finite = mnemonic.take("satfinite");
  // Where these differ from the exact operation by more than rounding, the table has them by name.
  const bool is_coarse = mnemonic.opcode() == "div" || (modifiers.type == kF64 && modifiers.flush);
  if (!is_coarse) mnemonic.take("approx");
  mnemonic.take("full");
  return modifiers;
}

// The upper half of a register that holds a pair.
Reg upper_half(Binder& binder, Reg pair) {
  const Reg half = binder.temporary();
  binder.compute("shr", {kU32}, half, {pair, binder.constant(16)});
  return half;
}

// The comparison of `setp` or `set`, combined with a further predicate if there is one: first for
// the operands, then for their upper halves if they are pairs, or else for the opposite outcome.
std::array<Reg, 2> bind_comparison(Binder& binder, Modifiers modifiers, bool wants_second) {
  Mnemonic& mnemonic = binder.mnemonic();
  constexpr std::string_view kCombiners[] = {"and", "or", "xor"};
  const int combiner = mnemonic.take_one_of({"and", "or", "xor"});
  const std::string name = "setp" + mnemonic.take_rest().substr(mnemonic.opcode().size());
  const Reg a = binder.source(binder.operand(1), modifiers.type);
  const Reg b = binder.source(binder.operand(2), modifiers.type);
  const std::array<Reg, 2> results = {binder.temporary(), binder.temporary()};
  binder.compute(name, modifiers, results[0], {a, b});
  if (modifiers.type.paired) {
    binder.compute(name, modifiers, results[1], {upper_half(binder, a), upper_half(binder, b)});
  } else if (wants_second) {
    binder.compute("xor", {kPredicate}, results[1], {results[0], binder.constant(1)});
  }
  if (combiner >= 0) {
    const Reg other = binder.source(binder.operand(3), kPredicate);
    for (const Reg result : results)
      binder.compute(kCombiners[combiner], {kPredicate}, result, {result, other});
  }
  return results;
}

void bind_setp_with_extras(Binder& binder, const Modifiers& modifiers) {
  const ptx::Operand& out = binder.operand(0);
  const bool is_pair = out.kind == ptx::Operand::pair;
  const std::array<Reg, 2> results = bind_comparison(binder, modifiers, is_pair);
  binder.compute("mov", {kPredicate}, binder.destination(is_pair ? out.items[0] : out),
                 {results[0]});
  if (is_pair) binder.compute("mov", {kPredicate}, binder.destination(out.items[1]), {results[1]});
}

void bind_set(Binder& binder, const Modifiers& modifiers) {
  const u64 truth = modifiers.type.is_real() ? real_bits(1, {modifiers.type}) : 0xffffffff;
  const std::array<Reg, 2> results =
      bind_comparison(binder, {.type = modifiers.source, .flush = modifiers.flush}, false);
  const Reg out = binder.destination(binder.operand(0));
  if (!modifiers.source.paired) {
    return binder.compute("selp", {kU32}, out, {binder.constant(truth), Reg{}, results[0]});
  }
  for (const Reg result : results) {
    binder.compute("selp", {kU32}, result, {binder.constant(truth & 0xffff), Reg{}, result});
  }
  binder.compute("join", {{ptx::Type::untyped, 16}}, out, {results[0], results[1]});
}

void bind_slct(Binder& binder, const Modifiers& modifiers) {
  const Reg first = binder.temporary();
  binder.compute("setp.ge", {.type = modifiers.source, .flush = modifiers.flush}, first,
                 {binder.source(binder.operand(3), modifiers.source), Reg{}});
  binder.compute("selp", {modifiers.type}, binder.destination(binder.operand(0)),
                 {binder.source(binder.operand(1), modifiers.type),
                  binder.source(binder.operand(2), modifiers.type), first});
}

// add.cc, addc, sub.cc, subc, mad.cc and madc. A GPU subtracts by adding ~b and the flag, so after
// a subtraction the flag is set if there was no borrow.
void bind_with_carry(Binder& binder, ptx::Type type, bool sets_carry) {
  const std::string_view opcode = binder.mnemonic().opcode();
  const bool wide = type.bits > 32, subtracts = opcode.starts_with("sub");
  Reg a = binder.source(binder.operand(1), type), b = binder.source(binder.operand(2), type);
  const Reg carry_in = opcode.ends_with('c') ? binder.carry() : binder.constant(subtracts ? 1 : 0);
  if (opcode.starts_with("mad")) {
    const Reg product = binder.temporary(wide);
    const bool low = binder.mnemonic().require_one_of({"lo", "hi"}) == 0;
    binder.compute(low ? "mul.lo" : "mul.hi", {type}, product, {a, b});
    a = product;
    b = binder.source(binder.operand(3), type);
  } else if (subtracts) {
    const Reg complement = binder.temporary(wide);
    binder.compute("not", {type}, complement, {b});
    b = complement;
  }
  const Reg sum = binder.temporary(wide);
  binder.compute("add with carry", {type}, sum, {a, b, carry_in});
  if (sets_carry) binder.compute("carry", {type}, binder.carry(), {a, b, carry_in});
  binder.compute("mov", {type}, binder.destination(binder.operand(0)), {sum});
}

void bind_plain(Binder& binder, const Modifiers& modifiers) {
  const std::string name = binder.mnemonic().take_rest();
  Modifiers as_bound = modifiers;
  const std::string_view signature = arithmetic_for(name, as_bound).signature;
  if (binder.operand_count() != signature.size()) throw Unsupported();
  Op op{.modifiers = modifiers};
  op.out[0] = binder.destination(binder.operand(0));
  for (std::size_t i = 1; i < signature.size(); ++i) {
    op.in[i - 1] = binder.source(binder.operand(i), type_for(signature[i], modifiers));
  }
  binder.emit_arithmetic(name, op);
}

}  // namespace

Inputs inputs_in_lane(const Warp& warp, const Op& op, int lane) {
  const auto input = [&](int i) { return extend(warp.get(op.in[i], lane), op.in_types[i]); };
  return {input(0), input(1), input(2), input(3)};
}

[[gnu::flatten]] void compute_by_lane(Warp& warp, const Op& op, LaneMask lanes) {
  warp.propagate(op, lanes);
  for (const int lane : Lanes{lanes}) {
    const u64 result = op.lane(op.modifiers, inputs_in_lane(warp, op, lane));
    warp.set(op.out[0], lane, extend(result, op.out_type));
  }
}

void Binder::emit_arithmetic(std::string_view name, Op op) {
  const Arithmetic& arithmetic = arithmetic_for(name, op.modifiers);
  op.lane = arithmetic.compute;
  op.step = compute_by_lane;
  const bool is_disjunction = name == "or" && op.modifiers.type == kPredicate;
  op.taint_rule = is_disjunction ? TaintRule::unless_true : arithmetic.taint_rule;
  op.out_type = type_for(arithmetic.signature[0], op.modifiers);
  // A register may be wider than the instruction's type; only the slow way handles that.
  bool widths_match = op.out[0].wide == (op.out_type.bits > 32);
  for (std::size_t i = 1; i < arithmetic.signature.size(); ++i) {
    const ptx::Type type = op.in_types[i - 1] = type_for(arithmetic.signature[i], op.modifiers);
    widths_match &= op.in[i - 1].slot == 0 || op.in[i - 1].wide == (type.bits > 32);
  }
  if (widths_match) op.vector = find_vector_function(name, op.modifiers);
  if (op.vector) op.kind = Op::vectorised;
  emit(op);
}

void Binder::compute(std::string_view name, Modifiers modifiers, Reg out,
                     std::initializer_list<Reg> in) {
  Op op{.modifiers = modifiers};
  op.out[0] = out;
  std::copy(in.begin(), in.end(), op.in.begin());
  emit_arithmetic(name, op);
}

bool bind_arithmetic(Binder& binder) {
  Mnemonic& mnemonic = binder.mnemonic();
  const std::string_view opcode = mnemonic.opcode();
  const Modifiers modifiers = take_modifiers(mnemonic);
  const bool sets_carry = mnemonic.take("cc");
  if (sets_carry || opcode == "addc" || opcode == "subc" || opcode == "madc") {
    bind_with_carry(binder, modifiers.type, sets_carry);
  } else if (opcode == "setp" &&
             (binder.operand_count() > 3 || binder.operand(0).kind == ptx::Operand::pair)) {
    bind_setp_with_extras(binder, modifiers);
  } else if (opcode == "set") {
    bind_set(binder, modifiers);
  } else if (opcode == "slct") {
    bind_slct(binder, modifiers);
  } else {
    bind_plain(binder, modifiers);
  }
  return true;
}

}  // namespace warpwise::machine
