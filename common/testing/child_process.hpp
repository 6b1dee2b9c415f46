/// @file
/// Starts an executable, feeds it and collects what it writes. Not for lessons' tests.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

namespace warpwise::testing {

/// A child is killed when it has printed more than this.
inline constexpr std::size_t kMostPrintedBytes = std::size_t{32} << 20;

/// What a child wrote, and how it ended.
struct EndedChild {
  std::string output;             ///< Its standard output.
  std::string errors;             ///< Its standard error.
  std::string records;            ///< The lines for report::parse_records.
  int exit_status = 0;            ///< Unless a signal ended it.
  int signal = 0;                 ///< The one that ended it, or 0.
  bool printed_too_much = false;  ///< See #kMostPrintedBytes.
  bool was_alarmed = false;       ///< This process got SIGALRM meanwhile, and passed it on.
};

/// Runs `arguments[0]` to its end. Its environment is ours, with `settings` set. It cannot outlive
/// this process. Throws std::system_error if it cannot be started.
///
/// Time and memory are limited by whoever started the tests: the runner counts those of children,
/// and sends SIGALRM at a limit.
EndedChild run_child(std::vector<std::string> arguments,
                     std::map<std::string, std::string> settings, const std::string& input);

}  // namespace warpwise::testing
