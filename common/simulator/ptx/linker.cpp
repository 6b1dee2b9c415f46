#include "simulator/ptx/linker.hpp"

#include <algorithm>
#include <set>

namespace warpwise::ptx {
namespace {

using NewNames = std::map<std::string, std::string>;

void rename(std::string& name, const NewNames& new_names) {
  if (const auto found = new_names.find(name); found != new_names.end()) name = found->second;
}

void rename(std::vector<Operand>& operands, const NewNames& new_names) {
  for (Operand& operand : operands) {
    if (operand.kind == Operand::name) rename(operand.text, new_names);
    rename(operand.items, new_names);
  }
}

// The compiler's own symbols, such as $str, have the same names in every unit.
void set_private_names_apart(Module& unit, std::size_t number,
                             const std::map<std::string, int>& units_with_name) {
  NewNames new_names;
  for (const std::string& name : unit.private_names) {
    if (units_with_name.at(name) > 1) new_names[name] = name + kUnitMark + std::to_string(number);
  }
  for (Variable& variable : unit.variables) {
    rename(variable.name, new_names);
    rename(variable.initialiser, new_names);
  }
  for (Function& function : unit.functions) {
    rename(function.name, new_names);
    for (Instruction& instruction : function.instructions) rename(instruction.operands, new_names);
  }
}

std::map<std::string, int> count_units_with_name(const std::vector<Module>& units) {
  std::map<std::string, int> counts;
  for (const Module& unit : units) {
    std::set<std::string> names;
    for (const Variable& variable : unit.variables) names.insert(variable.name);
    for (const Function& function : unit.functions) names.insert(function.name);
    for (const std::string& name : names) ++counts[name];
  }
  return counts;
}

void append_unit(Module& whole, Module unit) {
  const int first_position = static_cast<int>(whole.positions.size());
  const auto moved = [&](int position) { return position < 0 ? -1 : first_position + position; };
  whole.architecture = std::max(whole.architecture, unit.architecture);
  std::map<int, int> file_numbers;  // 0 is no file's.
  for (auto& [number, path] : unit.files) {
    file_numbers[number] = static_cast<int>(whole.files.size()) + 1;
    whole.files[file_numbers[number]] = std::move(path);
  }
  for (const Position& position : unit.positions) {
    whole.positions.push_back(
        {file_numbers[position.file], position.line, moved(position.inlined_at)});
  }
  for (Variable& variable : unit.variables) whole.variables.push_back(std::move(variable));
  for (Function& function : unit.functions) {
    for (Instruction& instruction : function.instructions) {
      instruction.position = moved(instruction.position);
    }
    whole.functions.push_back(std::move(function));
  }
}

template <class Symbol, class IsDefinition>
void keep_one_of_each_name(std::vector<Symbol>& symbols, IsDefinition is_definition) {
  std::stable_partition(symbols.begin(), symbols.end(), is_definition);
  std::set<std::string> seen;
  std::erase_if(symbols, [&](const Symbol& symbol) { return !seen.insert(symbol.name).second; });
}

}  // namespace

Module link(std::vector<Module> units) {
  const std::map<std::string, int> units_with_name = count_units_with_name(units);
  Module whole;
  for (std::size_t number = 0; number < units.size(); ++number) {
    set_private_names_apart(units[number], number, units_with_name);
    append_unit(whole, std::move(units[number]));
  }
  keep_one_of_each_name(whole.variables, [](const Variable& one) { return !one.is_extern; });
  keep_one_of_each_name(whole.functions, [](const Function& one) { return one.is_defined; });
  return whole;
}

}  // namespace warpwise::ptx
