#include "simulator/ptx/address_bases.hpp"

#include <algorithm>
#include <numeric>
#include <span>

namespace warpwise::ptx {
namespace {

std::span<const Operand> results_of(const Instruction& instruction) {
  if (instruction.operands.empty() || instruction.operands[0].kind == Operand::address) return {};
  const Operand& first = instruction.operands[0];
  return first.items.empty() ? std::span(&first, 1) : std::span(first.items);
}

template <class Visit>
void for_each_register(std::span<const Operand> operands, const Visit& visit) {
  for (const Operand& operand : operands) {
    if (operand.kind == Operand::reg) visit(operand.index);
    for_each_register(operand.items, visit);
  }
}

std::span<const Operand> sources_of(const Instruction& instruction) {
  return std::span(instruction.operands).subspan(results_of(instruction).empty() ? 0 : 1);
}

Base either_of(const Base& a, const Base& b) {
  if (a.kind == Base::unset || a == b) return b;
  return b.kind == Base::unset ? a : Base{Base::mixed};
}

// How sure it is that a value is an address. Any 64 bits may be a size_t.
int certainty(const Base& base) {
  if (base.kind == Base::none) return 0;
  return base.kind <= Base::parameter && !base.is_global ? 1 : 2;
}

Base sum_of(const Base& a, const Base& b) {
  if (a.kind == Base::unset || b.kind == Base::unset) return {};
  const auto is_unclear = [](const Base& base) {
    return base.kind == Base::mixed || base.kind == Base::frame;
  };
  if (is_unclear(a) || is_unclear(b)) return {Base::mixed};
  if (certainty(a) == certainty(b)) return {a.kind == Base::none ? Base::none : Base::mixed};
  return certainty(a) > certainty(b) ? a : b;
}

}  // namespace

// A register's base changes at most twice, so this takes linear time.
AddressBases::AddressBases(const Function& function)
    : function_(function), registers_(function.registers.size()) {
  std::vector<std::vector<int>> readers(registers_.size());
  std::vector<int> pending(function.instructions.size());
  std::iota(pending.rbegin(), pending.rend(), 0);
  for (const int at : pending) {
    for_each_register(sources_of(function.instructions[at]),
                      [&](int reg) { readers[reg].push_back(at); });
  }
  while (!pending.empty()) {
    const Instruction& instruction = function.instructions[pending.back()];
    pending.pop_back();
    const std::span<const Operand> results = results_of(instruction);
    for (std::size_t i = 0; i < results.size(); ++i) {
      if (results[i].kind != Operand::reg) continue;
      const int reg = results[i].index;
      const Base base = either_of(registers_[reg], result_of(instruction, i));
      if (base == registers_[reg]) continue;
      registers_[reg] = base;
      pending.insert(pending.end(), readers[reg].begin(), readers[reg].end());
    }
  }
}

Base AddressBases::of(const Operand& operand) const {
  if (operand.kind == Operand::address && !operand.items.empty()) return of(operand.items[0]);
  if (operand.kind == Operand::reg) return registers_[operand.index];
  if (operand.kind == Operand::variable) {
    const std::string& name = function_.variables[operand.index].name;
    if (name.starts_with("__local_depot")) return {.kind = Base::frame, .index = operand.index};
    return {.kind = Base::variable, .name = name};
  }
  const bool is_variable =
      operand.kind == Operand::name && !operand.text.starts_with('%') && operand.text != "WARP_SZ";
  return is_variable ? Base{.kind = Base::variable, .name = operand.text} : Base{Base::none};
}

Base AddressBases::load_result(const Instruction& instruction, std::size_t element) const {
  constexpr std::uint64_t kPointerBytes = 8;
  const Operand& address = instruction.operands[1];
  if (!instruction.mnemonic.ends_with("64") || address.kind != Operand::address ||
      address.items.empty())
    return {Base::none};
  const Operand& from = address.items[0];
  if (from.kind != Operand::variable || function_.variables[from.index].space != Space::parameter)
    return {Base::loaded};
  if (!function_.is_kernel || from.index >= std::ssize(function_.parameters)) return {Base::none};
  return {.kind = Base::parameter,
          .index = from.index,
          .offset = address.value + element * kPointerBytes};
}

Base AddressBases::result_of(const Instruction& instruction, std::size_t element) {
  const std::vector<Operand>& operands = instruction.operands;
  const std::string& mnemonic = instruction.mnemonic;
  const std::string_view opcode = instruction.opcode();
  if (opcode == "ld" && operands.size() > 1) return load_result(instruction, element);
  if (operands.size() < 2 || operands[0].kind != Operand::reg) return {Base::none};
  Base first = of(operands[1]);
  if (operands.size() == 2 && (opcode == "mov" || opcode == "cvt" || opcode == "cvta")) {
    const bool makes_frame_pointer =
        operands[1].kind == Operand::variable || mnemonic.starts_with("cvta.local");
    if (first.kind == Base::frame && !makes_frame_pointer) return {Base::mixed};
    if (opcode == "cvta" && first.kind == Base::parameter)
      first.is_global = mnemonic.starts_with("cvta.to.global");
    return first;
  }
  if (operands.size() < 3) return {Base::none};
  // This is how the compiler takes the address of a whole object. It indexes with add.s64.
  if (first.kind == Base::frame && mnemonic == "add.u64" && operands[2].kind == Operand::integer) {
    local_starts_.insert(operands[2].value);
    return {.kind = Base::local_object, .index = first.index, .offset = operands[2].value};
  }
  const Base second = of(operands[2]);
  if (opcode == "add" || opcode == "or") return sum_of(first, second);
  if (opcode == "sub") return sum_of(first, second.kind <= Base::none ? second : Base{Base::mixed});
  if (opcode == "selp") return either_of(first, second);
  if (opcode == "mad" && operands.size() == 4) return sum_of({Base::none}, of(operands[3]));
  return {Base::none};
}

bool is_read_after(const Function& function, int writer, int after) {
  std::set<int> results;
  for_each_register(results_of(function.instructions[writer]),
                    [&](int reg) { results.insert(reg); });
  std::vector<bool> seen(function.instructions.size());
  for (std::vector<int> pending = {after + 1}; !pending.empty();) {
    const int at = pending.back();
    pending.pop_back();
    if (at == writer || at >= std::ssize(seen) || seen[at]) continue;
    seen[at] = true;
    const Instruction& instruction = function.instructions[at];
    bool reads = false;
    for_each_register(sources_of(instruction), [&](int reg) { reads |= results.contains(reg); });
    if (reads) return true;
    const std::string_view opcode = instruction.opcode();
    if (opcode == "bra") pending.push_back(instruction.operands[0].index);
    if (instruction.guard || (opcode != "bra" && opcode != "ret" && opcode != "exit"))
      pending.push_back(at + 1);
  }
  return false;
}

}  // namespace warpwise::ptx
