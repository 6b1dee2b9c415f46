/// @file
/// Links a user's object files with the parts that a recipe names.
#pragma once

#include "runner/toolchain/building/symbols.hpp"
#include "runner/toolchain/building/tools.hpp"

namespace warpwise::runner {

/// The name of the executable in the tools' folder.
inline constexpr const char* kExecutable = "program";

class Linker {
 public:
  Linker(const Recipe& recipe, Tools& tools) : recipe_(recipe), tools_(tools) {}

  /// Makes #kExecutable. Throws BuildFailed if the objects are at fault.
  void link(Words objects, const ProgramRequest& request);

  /// See Program::redefined_functions().
  const std::vector<std::string>& redefined_functions() const { return redefined_functions_; }

 private:
  std::vector<Symbol> symbols_of_answer(const std::string& object) const;
  void link_with_nvcc(Words objects, const ProgramRequest& request);
  std::string link_device_code(const Words& objects, const ProgramRequest& request);
  void link_executable(const std::string& name, const Words& objects, const Words& parts);
  void link_module(const std::string& role, Words items);
  void link_apart(const std::string& object, const std::vector<Symbol>& symbols);
  void run_linker(const Words& command);

  const Recipe& recipe_;
  Tools& tools_;
  std::vector<std::string> redefined_functions_;
};

}  // namespace warpwise::runner
