/// @file
/// The source lines of a program's machine code, from its DWARF.
#pragma once

#include <elfutils/libdw.h>

#include <optional>
#include <string>
#include <vector>

#include "simulator/events/events.hpp"

namespace warpwise::process {

class DebugLines {
 public:
  /// A file that cannot be read, or has no debug information, has no lines.
  explicit DebugLines(const std::string& object_file);
  DebugLines(const DebugLines&) = delete;
  DebugLines& operator=(const DebugLines&) = delete;
  ~DebugLines();

  /// The line of the instruction at `address` in the file, then that of each call which was inlined
  /// there, from the innermost out.
  std::vector<events::SourceLine> at(Dwarf_Addr address);
  /// The function whose code holds `address`, and not one that was inlined into it.
  std::optional<Dwarf_Die> function_at(Dwarf_Addr address);

 private:
  struct Unit {
    Dwarf_Die root;
    bool is_read = false;
    std::vector<Dwarf_Die> functions;
    std::vector<Dwarf_Die> inlined_calls;  // Each before those inside it.
  };

  static void collect_code(Dwarf_Die& parent, Unit& unit);
  Unit* unit_at(Dwarf_Addr address);

  Dwarf* dwarf_ = nullptr;
  std::vector<Unit> units_;
};

}  // namespace warpwise::process
