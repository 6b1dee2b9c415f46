#include "simulator/machine/numbers/definitions.hpp"

#include <algorithm>

namespace warpwise::machine {
namespace {

bool is_real_literal(const ptx::Operand& operand) {
  return operand.kind == ptx::Operand::single || operand.kind == ptx::Operand::real;
}

bool is_literal(const ptx::Operand& operand) {
  return is_real_literal(operand) || operand.kind == ptx::Operand::integer;
}

}  // namespace

Definitions::Definitions(const ptx::Function& function)
    : setters_(function.registers.size()), holds_constant_(function.registers.size()) {
  for (const ptx::Instruction& instruction : function.instructions) {
    if (instruction.operands.empty() || instruction.operands[0].kind == ptx::Operand::address)
      continue;
    const ptx::Operand& result = instruction.operands[0];
    if (result.kind == ptx::Operand::reg) setters_[result.index].push_back(&instruction);
    for (const ptx::Operand& item : result.items) {
      if (item.kind == ptx::Operand::reg) setters_[item.index].push_back(&instruction);
    }
  }
  for (const ptx::Instruction& instruction : function.instructions) {
    if (instruction.operands.size() > 1 && all(instruction.operands[0]).size() == 1)
      holds_constant_[instruction.operands[0].index] = is_constant(instruction);
  }
}

const std::vector<const ptx::Instruction*>& Definitions::all(const ptx::Operand& operand) const {
  static const std::vector<const ptx::Instruction*> kNone;
  return operand.kind == ptx::Operand::reg ? setters_[operand.index] : kNone;
}

const ptx::Instruction* Definitions::only(const ptx::Operand& operand, std::string_view opcode,
                                          std::size_t operand_count) const {
  const auto& setters = all(operand);
  const bool matches = setters.size() == 1 && setters[0]->opcode() == opcode &&
                       setters[0]->operands.size() == operand_count;
  return matches ? setters[0] : nullptr;
}

const ptx::Operand* Definitions::literal(const ptx::Operand& operand) const {
  const ptx::Instruction* move = only(operand, "mov", 2);
  const ptx::Operand& source = move ? move->operands[1] : operand;
  return is_literal(source) ? &source : nullptr;
}

bool Definitions::is_real(const ptx::Operand& operand, std::uint64_t bits) const {
  const ptx::Operand* found = literal(operand);
  return found && is_real_literal(*found) && found->value == bits;
}

const ptx::Operand* Definitions::factor_beside(const ptx::Instruction* product,
                                               std::uint64_t bits) const {
  if (!product || product->operands.size() < 3) return nullptr;
  if (product->opcode() != "mul" && product->opcode() != "fma") return nullptr;
  if (is_real(product->operands[1], bits)) return &product->operands[2];
  return is_real(product->operands[2], bits) ? &product->operands[1] : nullptr;
}

bool Definitions::is_constant(const ptx::Instruction& instruction) const {
  return instruction.operands.size() > 1 &&
         std::all_of(instruction.operands.begin() + 1, instruction.operands.end(),
                     [&](const ptx::Operand& operand) {
                       return is_literal(operand) ||
                              (operand.kind == ptx::Operand::reg && holds_constant_[operand.index]);
                     });
}

}  // namespace warpwise::machine
