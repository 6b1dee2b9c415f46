/// @file
/// Runs a user's program on the simulator, in their terminal.
#pragma once

#include <functional>

#include "runner/judge/recorder.hpp"

namespace warpwise::runner {

struct Simulation {
  report::Report report;
  bool truncated = false;        ///< Later launches and spans did not fit; see Recorder.
  bool recorded_events = false;  ///< So the program may have printed modelled times.
  /// 3 after `unsupported`, 1 after any other error finding, otherwise the program's own.
  int exit_status = 0;
  bool has_run = false;
  bool used_device = false;  ///< It has a finding, a launch or a span.
};

/// The record in a line of a program whose paths need no change.
std::optional<report::Record> parse_record(std::string_view line);

/// `invocation` has the environment of use_simulator(). Each finding is passed to `on_finding` as
/// soon as it is known, and once, however many processes have it. The report has launches and spans
/// only with `keep_activity`. Of the limits, it takes wall time and memory. After Ctrl-C it returns
/// what is known, and the next throw_if_interrupted() throws.
Simulation simulate(const RecordParser& parse, Invocation invocation, const Limits& limits,
                    bool keep_activity,
                    const std::function<void(const report::Finding&)>& on_finding);

}  // namespace warpwise::runner
