/// @file
/// Starts the compiler, the linker and their helpers in one folder, and keeps what they say.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "runner/toolchain/program_request.hpp"
#include "runner/toolchain/recipe.hpp"

namespace warpwise::runner {

using Words = std::vector<std::string>;

inline void append(Words& words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
}

/// Ends a build for a reason that lies in the user's code.
struct BuildFailed {
  report::Finding finding;
};

class Tools {
 public:
  /// `build` is the course's build folder. The tools run in `folder`.
  Tools(const fs::path& build, fs::path folder, const ProgramRequest& request);

  /// The command lines that CMake chose.
  const Recipe& toolchain() const { return toolchain_; }
  const fs::path& folder() const { return folder_; }
  const std::string& output() const { return output_; }

  /// Throws BuildFailed if the tool needs too much memory, and CommandError if it does not end.
  ProcessResult run(Words arguments);

  /// The same, but what the tool says is left out of output() unless it is passed to keep().
  ProcessResult run_quietly(Words arguments) const;
  void keep(const ProcessResult& result) { output_ += result.errors + result.output; }

  /// Throws CommandError, for a tool that failed without naming a fault in the code.
  [[noreturn]] void blame(const std::string& tool) const;

 private:
  Recipe toolchain_;
  fs::path folder_;
  std::function<ProcessResult(Invocation)> run_tool_;
  Limits limits_;
  bool has_users_flags_;
  std::string output_;
};

}  // namespace warpwise::runner
