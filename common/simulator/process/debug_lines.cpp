#include "simulator/process/debug_lines.hpp"

#include <dwarf.h>
#include <fcntl.h>
#include <unistd.h>

#include <filesystem>
#include <ranges>
#include <utility>

namespace warpwise::process {
namespace {

Dwarf_Word number_of(Dwarf_Die& entry, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word number = 0;
  dwarf_formudata(dwarf_attr(&entry, name, &attribute), &number);
  return number;
}

// A relative name counts from the folder in which the unit was compiled.
events::SourceLine line_in(Dwarf_Die& unit, const char* file, int line) {
  if (!file) return {};
  Dwarf_Attribute attribute;
  const char* folder = dwarf_formstring(dwarf_attr(&unit, DW_AT_comp_dir, &attribute));
  return {std::filesystem::path(folder ? folder : "") / file, line};
}

}  // namespace

DebugLines::DebugLines(const std::string& object_file) {
  const int file = open(object_file.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return;
  dwarf_ = dwarf_begin(file, DWARF_C_READ);  // It maps the file.
  close(file);
  Dwarf_Die root;
  for (Dwarf_CU* unit = nullptr;
       dwarf_get_units(dwarf_, unit, &unit, nullptr, nullptr, &root, nullptr) == 0;) {
    units_.push_back({root});
  }
}

DebugLines::~DebugLines() { dwarf_end(dwarf_); }

// dwarf_getscopes would miss lambdas, whose entries lie in a function that does not hold their
// code.
void DebugLines::collect_code(Dwarf_Die& parent, Unit& unit) {
  Dwarf_Die child;
  for (int end = dwarf_child(&parent, &child); end == 0; end = dwarf_siblingof(&child, &child)) {
    const int tag = dwarf_tag(&child);
    if (tag == DW_TAG_inlined_subroutine) unit.inlined_calls.push_back(child);
    if (tag == DW_TAG_subprogram && dwarf_hasattr(&child, DW_AT_frame_base))
      unit.functions.push_back(child);
    collect_code(child, unit);
  }
}

DebugLines::Unit* DebugLines::unit_at(Dwarf_Addr address) {
  for (Unit& unit : units_) {
    if (dwarf_haspc(&unit.root, address) <= 0) continue;
    if (!std::exchange(unit.is_read, true)) collect_code(unit.root, unit);
    return &unit;
  }
  return nullptr;
}

std::optional<Dwarf_Die> DebugLines::function_at(Dwarf_Addr address) {
  if (Unit* unit = unit_at(address)) {
    for (Dwarf_Die& function : unit->functions) {
      if (dwarf_haspc(&function, address) > 0) return function;
    }
  }
  return std::nullopt;
}

std::vector<events::SourceLine> DebugLines::at(Dwarf_Addr address) {
  Unit* unit = unit_at(address);
  if (!unit) return {};
  Dwarf_Die& root = unit->root;
  Dwarf_Line* innermost = dwarf_getsrc_die(&root, address);
  int line = 0;
  Dwarf_Files* files = nullptr;
  if (dwarf_lineno(innermost, &line) != 0 || dwarf_getsrcfiles(&root, &files, nullptr) != 0)
    return {};

  std::vector lines = {line_in(root, dwarf_linesrc(innermost, nullptr, nullptr), line)};
  for (Dwarf_Die& call : std::views::reverse(unit->inlined_calls)) {
    if (dwarf_haspc(&call, address) <= 0) continue;
    const char* file = dwarf_filesrc(files, number_of(call, DW_AT_call_file), nullptr, nullptr);
    lines.push_back(line_in(root, file, static_cast<int>(number_of(call, DW_AT_call_line))));
  }
  return lines;
}

}  // namespace warpwise::process
