/// @file
/// Answers where the operands of a function's instructions come from, without running it.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "simulator/ptx/module.hpp"

namespace warpwise::machine {

class Definitions {
 public:
  explicit Definitions(const ptx::Function& function);

  /// The instructions that set a register. There are none for any other operand.
  const std::vector<const ptx::Instruction*>& all(const ptx::Operand& operand) const;
  /// The only one that sets it, if that has this opcode and so many operands; else null.
  const ptx::Instruction* only(const ptx::Operand& operand, std::string_view opcode,
                               std::size_t operand_count) const;
  /// The literal that an operand is, or that is all its register ever holds; else null.
  const ptx::Operand* literal(const ptx::Operand& operand) const;
  /// Whether that is a floating-point literal with these bits.
  bool is_real(const ptx::Operand& operand, std::uint64_t bits) const;
  /// If one factor of a `mul` or an `fma` is such a literal, the other factor; else null.
  const ptx::Operand* factor_beside(const ptx::Instruction* product, std::uint64_t bits) const;
  /// Whether an instruction computes with nothing but literals, and results of such instructions.
  bool is_constant(const ptx::Instruction& instruction) const;

 private:
  std::vector<std::vector<const ptx::Instruction*>> setters_;
  std::vector<bool> holds_constant_;
};

}  // namespace warpwise::machine
