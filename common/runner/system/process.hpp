/// @file
/// Runs a program to its end, within limits, and collects what it says.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "runner/system/child.hpp"

namespace warpwise::runner {

/// Zero means no limit.
struct Limits {
  double wall_seconds = 0;
  double cpu_seconds = 0;
  std::size_t memory_bytes = 0;  ///< Resident, so that reserving address space costs nothing.
  std::size_t output_bytes = 0;
  int processes = 0;             ///< Threads included. Needs a Meter, like the next.
  std::size_t disk_bytes = 0;    ///< In the program's folder.
  bool counts_children = false;  ///< The time and memory of what it starts are its own.
};

/// Why the runner stopped a program.
enum class Stop { none, requested, wall_time, cpu_time, memory, output, processes, disk };

/// Holds all the processes of a program to the limits together, where the first is not enough.
class Meter {
 public:
  virtual ~Meter() = default;

  /// The limit that has been passed, if any. Called until the program has ended.
  virtual Stop excess() = 0;

  virtual void send(int signal) = 0;

  /// Whether to go on reading records, although the first process has ended.
  virtual bool awaits_others() { return false; }
};

/// What to do after a record.
enum class Next { go_on, restart_clocks, stop };

/// Receives each line that the program writes to the descriptor in `WARPWISE_REPORT_FD`.
using RecordHandler = std::function<Next(std::string_view line)>;

struct ProcessResult {
  int exit_status = 0;  ///< 128 + `signal` after a signal, as in a shell.
  int signal = 0;
  Stop stop = Stop::none;
  std::string output;  ///< The first MiB of standard output, if it is captured.
  std::string errors;  ///< The same of standard error.

  bool succeeded() const { return exit_status == 0 && stop == Stop::none; }
};

/// The cores that this process may run on.
int usable_cores();

/// A program that passes a limit gets SIGALRM, on which the simulator reports the line that it was
/// on, and SIGKILL a little later. Throws what throw_if_interrupted() throws.
ProcessResult run_process(Invocation invocation, const Limits& limits = {},
                          const RecordHandler& on_record = nullptr, Meter* meter = nullptr);

}  // namespace warpwise::runner
