#include "runner/judge/simulation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <set>
#include <tuple>

#include "report/progress.hpp"
#include "runner/judge/attendant.hpp"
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
  invocation.environment.set(report::kAttendedVariable, "1");
  Attendant attendant(limits.memory_bytes);
  std::set<std::tuple<std::string, report::Severity, report::Location>> seen;
  const auto parse_if_new = [&](std::string_view line) {
    std::optional<report::Record> record = parse(line);
    if (auto* finding = record ? std::get_if<report::Finding>(&*record) : nullptr) {
      // The simulator says where it was stopped, but does not know why.
      if (const auto& cause = attendant.memory_finding(); cause && finding->kind == "timeout")
        finding->kind = cause->kind, finding->message = cause->message;
      const report::Location place =
          finding->locations.empty() ? report::Location{finding->message} : finding->locations[0];
      if (!seen.emplace(finding->kind, finding->severity, place).second) record.reset();
    }
    return record;
  };
  Recorder recorder(parse_if_new, keep_activity);
  bool recorded_events = false, used_device = false;
  const auto on_record = [&](std::string_view line) {
    used_device = true;
    attendant.note(line);
    if (line.starts_with(report::kProgressPrefix)) return Next::go_on;
    recorded_events |= line.starts_with(R"({"span":{"activity":"event_record")");
    if (const auto* finding = std::get_if<report::Finding>(recorder.add(line))) {
      on_finding(*finding);
    }
    return Next::go_on;
  };
  const ProcessResult process =
      run_process(invocation, {.wall_seconds = limits.wall_seconds}, on_record, &attendant);
  const bool was_interrupted = HoldCtrlC::was_pressed();
  if (process.stop != Stop::none || was_interrupted) attendant.send(SIGKILL);

  Simulation simulation{report::assemble(recorder.take()),
                        recorder.truncated(),
                        recorded_events,
                        process.exit_status,
                        true,
                        used_device};
  std::vector<report::Finding>& findings = simulation.report.findings;
  const auto has = [&](const std::string& kind) {
    return std::ranges::count(findings, kind, &report::Finding::kind) != 0;
  };
  const auto has_error = [&] {
    return std::ranges::count(findings, report::Severity::error, &report::Finding::severity) != 0;
  };
  const auto add = [&](report::Finding finding) {
    on_finding(findings.emplace_back(std::move(finding)));
  };
  // The simulator cannot report SIGKILL, nor a signal that the program handles itself.
  if (const auto& cause = attendant.memory_finding()) {
    if (std::ranges::count(findings, cause->message, &report::Finding::message) == 0) add(*cause);
  } else if (was_interrupted) {
    if (!has("interrupted")) {
      add({"interrupted", report::Severity::warning,
           "The program was interrupted.\nWhat it had not yet done was not checked."});
    }
  } else if (!has_error() && process.stop != Stop::none) {
    add({.kind = "timeout",
         .message = fmt::format("The program was stopped after {} seconds.", limits.wall_seconds)});
  } else if (!has_error() && process.signal != 0 && process.signal != SIGPIPE) {
    add({.kind = "crash",
         .message = fmt::format("The program ended: {}.", strsignal(process.signal))});
  }
  if (has_error()) simulation.exit_status = kExitNotYet;
  if (has("unsupported")) simulation.exit_status = kExitNotJudged;
  return simulation;
}

}  // namespace warpwise::runner
