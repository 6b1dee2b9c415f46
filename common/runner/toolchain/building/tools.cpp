#include "runner/toolchain/building/tools.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "runner/system/error.hpp"
#include "runner/system/text.hpp"

namespace warpwise::runner {
namespace {

constexpr double kToolSeconds = 600;

}  // namespace

Tools::Tools(const fs::path& build, fs::path folder, const ProgramRequest& request)
    : toolchain_(build, "toolchain"),
      folder_(std::move(folder)),
      run_tool_(request.run_tool),
      limits_{.wall_seconds = kToolSeconds,
              .memory_bytes = request.compiler_memory_bytes,
              .counts_children = true},
      has_users_flags_(!request.nvcc_flags.empty()) {}

ProcessResult Tools::run(Words arguments) {
  ProcessResult result = run_quietly(std::move(arguments));
  keep(result);
  return result;
}

ProcessResult Tools::run_quietly(Words arguments) const {
  Invocation tool{.arguments = std::move(arguments), .folder = folder_};
  tool.environment.set("LC_ALL", "C");
  tool.environment.set("TMPDIR", folder_);
  ProcessResult result = run_tool_ ? run_tool_(tool) : run_process(tool, limits_);
  if (result.stop == Stop::memory) throw BuildFailed{compile_limit_finding(Stop::memory, limits_)};
  if (result.stop != Stop::none) {
    throw CommandError(kExitNotJudged, fmt::format("{} did not finish in {} seconds.",
                                                   tool.arguments[0], kToolSeconds));
  }
  return result;
}

void Tools::blame(const std::string& tool) const {
  for (const std::string& line : split_lines(has_users_flags_ ? output_ : "")) {
    if (!contains(line, "fatal ") && !contains(line, "unrecognized ") &&
        !contains(line, "cannot find -l"))
      continue;
    throw CommandError(kExitUsage, "the compiler refuses one of the flags.\n" + printable(line));
  }
  std::string message = tool + " failed, and the code does not seem to be the cause.\n\n";
  std::vector<std::string> lines = split_lines(output_);
  lines.resize(std::min<std::size_t>(lines.size(), 8));
  for (const std::string& line : lines) message += "    " + clip(printable(line), 200) + '\n';
  throw CommandError(kExitNotJudged, message + "\n./course doctor examines the toolchain.");
}

}  // namespace warpwise::runner
