#include "runner/judge/simulation.hpp"

#include <fmt/format.h>

#include <csignal>
#include <cstring>
#include <set>
#include <tuple>

#include "runner/system/descendants.hpp"
#include "runner/system/error.hpp"

namespace warpwise::runner {

std::optional<report::Record> parse_record(std::string_view line) {
  std::vector<report::Record> records = report::parse_records(line);
  if (records.empty()) return std::nullopt;
  return std::move(records.front());
}

Simulation simulate(const RecordParser& parse, Invocation invocation, const Limits& limits,
                    bool keep_activity,
                    const std::function<void(const report::Finding&)>& on_finding) {
  invocation.streams = Streams::interactive;
  std::set<std::tuple<std::string, report::Severity, report::Location>> seen;
  const auto parse_if_new = [&](std::string_view line) {
    std::optional<report::Record> record = parse(line);
    if (const auto* finding = record ? std::get_if<report::Finding>(&*record) : nullptr) {
      const report::Location place =
          finding->locations.empty() ? report::Location{finding->message} : finding->locations[0];
      if (!seen.emplace(finding->kind, finding->severity, place).second) record.reset();
    }
    return record;
  };
  Recorder recorder(parse_if_new, keep_activity);
  bool recorded_events = false, used_device = false;
  Descendants descendants;
  const auto on_record = [&](std::string_view line) {
    used_device = true;
    recorded_events |= line.starts_with(R"({"span":{"activity":"event_record")");
    if (const auto* finding = std::get_if<report::Finding>(recorder.add(line))) {
      on_finding(*finding);
    }
    return Next::go_on;
  };
  const ProcessResult process = run_process(invocation, limits, on_record, &descendants);
  if (process.stop != Stop::none) descendants.send(SIGKILL);

  Simulation simulation{report::assemble(recorder.take()),
                        recorder.truncated(),
                        recorded_events,
                        process.exit_status,
                        true,
                        used_device};
  bool any_error = false;
  bool any_unsupported = false;
  for (const report::Finding& finding : simulation.report.findings) {
    any_error |= finding.severity == report::Severity::error;
    any_unsupported |= finding.kind == "unsupported";
  }
  // The simulator cannot report SIGKILL, nor a signal that the program handles itself.
  const bool timed_out = process.stop != Stop::none;
  if (!any_error && (timed_out || (process.signal != 0 && process.signal != SIGPIPE))) {
    simulation.report.findings.push_back(
        {.kind = timed_out ? "timeout" : "crash",
         .message = timed_out ? fmt::format("The program was stopped after {} seconds.",
                                            limits.wall_seconds)
                              : fmt::format("The program ended: {}.", strsignal(process.signal))});
    on_finding(simulation.report.findings.back());
    any_error = true;
  }
  if (any_error) simulation.exit_status = kExitNotYet;
  if (any_unsupported) simulation.exit_status = kExitNotJudged;
  return simulation;
}

}  // namespace warpwise::runner
