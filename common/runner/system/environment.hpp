/// @file
/// The environment variables of a program that is about to start.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpwise::runner {

/// One of this process's own variables; empty if it is not set.
std::string variable(const char* name);

/// Whether a shell would find a program of this name or path.
bool is_runnable(const std::string& program);

/// Starts as a copy of this process's environment.
class Environment {
 public:
  Environment();

  void set(const std::string& name, const std::string& value);

  /// Puts `entry` first in a colon-separated list.
  void prepend(const std::string& name, const std::string& entry);

  void unset_starting_with(std::string_view prefix);

  /// Goes back to the variables that a script has saved with `prefix` before their names, if it
  /// has.
  void restore_saved(std::string_view prefix);

  /// As `NAME=value`.
  const std::vector<std::string>& entries() const { return entries_; }

 private:
  std::vector<std::string> entries_;
};

}  // namespace warpwise::runner
