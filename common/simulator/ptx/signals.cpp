#include "simulator/ptx/signals.hpp"

#include <algorithm>
#include <set>

namespace warpwise::ptx {
namespace {

bool has_modifier(const Instruction& instruction, std::initializer_list<std::string_view> names) {
  return std::ranges::any_of(names, [&](std::string_view name) {
    return instruction.mnemonic.find(name) != std::string::npos;
  });
}

bool passes_l1(const Instruction& instruction, std::string_view opcode) {
  return instruction.opcode() == opcode && instruction.operands.size() >= 2 &&
         has_modifier(instruction, {".cg.", ".cv.", ".wt."});
}

// -1 for the address of a variable.
int address_register(const Instruction& load) {
  const std::vector<Operand>& items = load.operands[1].items;
  return !items.empty() && items[0].kind == Operand::reg ? items[0].index : -1;
}

class FlagReads {
 public:
  explicit FlagReads(const Function& function) {
    const std::vector<Instruction>& all = function.instructions;
    std::vector<std::vector<int>> writes(function.registers.size());
    for (int i = 0; i < std::ssize(all); ++i) {
      const std::vector<Operand>& operands = all[i].operands;
      if (!operands.empty() && operands[0].kind == Operand::reg)
        writes[operands[0].index].push_back(i);
      if (all[i].opcode() == "setp" && operands.size() >= 3 && operands[1].kind == Operand::reg &&
          has_modifier(all[i], {".eq.", ".ne."}))
        tested_.insert(operands[1].index);
    }
    // The loops around the instruction, each as its first and last instruction. Innermost last.
    std::vector<std::pair<int, int>> loops;
    for (int i = static_cast<int>(all.size()); i-- > 0;) {
      while (!loops.empty() && loops.back().first > i) loops.pop_back();
      if (all[i].opcode() == "bra") loops.emplace_back(all[i].operands[0].index, i);
      if (loops.empty() || !passes_l1(all[i], "ld")) continue;
      const int address = address_register(all[i]);
      if (address < 0 || !is_any_within(writes[address], loops.back())) polled_.insert(address);
    }
  }

  // A compiler moves a loop's first round out of it, so every load from a polled address counts.
  bool include(const Instruction& load) const {
    const Operand& value = load.operands[0];
    return polled_.contains(address_register(load)) ||
           (value.kind == Operand::reg && tested_.contains(value.index));
  }

 private:
  static bool is_any_within(const std::vector<int>& sorted, std::pair<int, int> range) {
    const auto first = std::ranges::lower_bound(sorted, range.first);
    return first != sorted.end() && *first <= range.second;
  }

  std::set<int> polled_;  // Addresses that a loop reads again and again.
  std::set<int> tested_;  // Values that are tested for equality.
};

bool may_read_flag_otherwise(const Instruction& instruction) {
  const std::string_view opcode = instruction.opcode();
  return opcode == "atom" || opcode == "call" ||
         (opcode == "ld" && has_modifier(instruction, {".volatile", ".relaxed", ".acquire"}));
}

}  // namespace

std::vector<bool> hinted_signals(const Function& function) {
  const std::vector<Instruction>& all = function.instructions;
  const FlagReads flag_reads(function);
  // The loop that polls may be in a caller, as it is with -G.
  const bool is_called = !function.is_kernel;
  bool reads_flag = is_called;
  std::vector<bool> signals(all.size());
  for (std::size_t i = 0; i < all.size(); ++i) {
    signals[i] = passes_l1(all[i], "ld") && (is_called || flag_reads.include(all[i]));
    reads_flag |= signals[i] || may_read_flag_otherwise(all[i]);
  }
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (passes_l1(all[i], "st")) signals[i] = reads_flag;
  }
  return signals;
}

}  // namespace warpwise::ptx
