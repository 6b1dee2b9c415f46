#include "runner/toolchain/building/symbols.hpp"

#include <algorithm>
#include <set>

#include "runner/system/text.hpp"

namespace warpwise::runner {
namespace {

// Any other name was written in assembly, and is not passed to the linker as an option.
bool is_plain_name(const std::string& name) {
  return name.find_first_of(" \t\"'\\@") == std::string::npos;
}

}  // namespace

std::vector<Symbol> parse_symbols(const std::string& listing) {
  std::vector<Symbol> symbols;
  for (const std::string& line : split_lines(listing)) {
    const std::size_t space = line.find(' ');
    if (space != std::string::npos && space + 1 < line.size())
      symbols.push_back({line.substr(0, space), line[space + 1]});
  }
  return symbols;
}

bool reaches_into_tests(const std::vector<Symbol>& symbols) {
  return std::ranges::any_of(symbols, [](const Symbol& symbol) {
    const std::string& name = symbol.name;
    return !symbol.is_defined() &&
           (contains(name, "8warpwise7testing") || contains(name, "8warpwise6report") ||
            name.starts_with("_ZN7testing") || name.starts_with("_ZNK7testing"));
  });
}

std::string trace_options(const std::vector<Symbol>& symbols) {
  std::string options;
  for (const Symbol& symbol : symbols) {
    if (symbol.is_defined() && is_plain_name(symbol.name))
      options += "--trace-symbol=" + symbol.name + '\n';
  }
  return options;
}

std::vector<Symbol> rival_symbols(const std::vector<Symbol>& symbols, const std::string& object,
                                  const std::string& trace) {
  constexpr std::string_view kDefinition = ": definition of ";
  std::set<std::string> in_objects, in_shared_libraries;
  for (const std::string& line : split_lines(trace)) {
    const std::size_t at = line.rfind(kDefinition);
    if (at == std::string::npos) continue;
    const std::string file = line.substr(0, at);
    if (file == object || file.ends_with(' ' + object)) continue;
    const bool is_object = file.ends_with(".o") || file.ends_with(')');
    (is_object ? in_objects : in_shared_libraries).insert(line.substr(at + kDefinition.size()));
  }
  std::vector<Symbol> rivals;
  for (const Symbol& symbol : symbols) {
    // A second main() is a mistake that the learner must hear of.
    if (!symbol.is_defined() || symbol.name == "main") continue;
    // Of two weak symbols in object files, the linker takes the first.
    const bool is_rival = in_objects.contains(symbol.name)
                              ? !symbol.is_weak()
                              : in_shared_libraries.contains(symbol.name);
    if (is_rival || !is_plain_name(symbol.name)) rivals.push_back(symbol);
  }
  return rivals;
}

}  // namespace warpwise::runner
