/// @file
/// What an answer's object file defines and uses, to keep it from replacing a part of the tests.
#pragma once

#include <string>
#include <vector>

namespace warpwise::runner {

struct Symbol {
  std::string name;  ///< Mangled.
  char type = 'U';   ///< nm's letter.

  bool is_defined() const { return type != 'U' && type != 'w' && type != 'v'; }
  /// As inline functions and instances of templates are.
  bool is_weak() const { return type == 'W' || type == 'V' || type == 'u'; }
};

/// Reads what `nm --portability --extern-only` printed.
std::vector<Symbol> parse_symbols(const std::string& listing);

/// Whether the answer uses anything of GoogleTest or of the tests' own helpers.
bool reaches_into_tests(const std::vector<Symbol>& symbols);

/// Options, one a line, that make the linker say which files define the same names.
std::string trace_options(const std::vector<Symbol>& symbols);

/// The symbols of `object` that would take the place of another file's, if it is linked after all
/// others. `trace` is what the linker said.
std::vector<Symbol> rival_symbols(const std::vector<Symbol>& symbols, const std::string& object,
                                  const std::string& trace);

}  // namespace warpwise::runner
