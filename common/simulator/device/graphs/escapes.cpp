#include "simulator/device/graphs/escapes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "simulator/device/system.hpp"
#include "simulator/wording/wording.hpp"

namespace warpwise::device {
namespace {

constexpr std::size_t kMostEscapesKept = 16;

// Filling a graph's input in a stream that the program names is preparation, not a slip.
bool shares_memory(const Escape& escape, const std::vector<checks::UsedRange>& of_node) {
  return std::ranges::any_of(escape.uses, [&](const checks::UsedRange& own) {
    return std::ranges::any_of(of_node, [&](const checks::UsedRange& other) {
      return own.addresses.begin < other.addresses.end &&
             other.addresses.begin < own.addresses.end &&
             (other.writes || (own.writes && escape.is_in_default_stream));
    });
  });
}

void report_escape(System& system, const Escapes& escapes, const Escape& escape,
                   const std::string& evidence, const events::Place* node) {
  system.log.add(
      {.kind = "escaped-capture",
       .severity = report::Severity::warning,
       .message = fmt::format(
           "During the capture that began at {}, {} is issued to {}. So it ran once, immediately, "
           "and is missing from every launch of the graph, {}.\n{} If it should run only once, "
           "move it out of the capture.",
           wording::line_name(escapes.capture_begun, escape.place), escape.name,
           escape.is_in_default_stream ? "the default stream"
                                       : "a stream that is not being captured",
           evidence,
           escape.is_in_default_stream
               ? "Give it the capturing stream: as the fourth value in <<<...>>>, as the last "
                 "argument of an Async call, or with a function such as cublasSetStream."
               : "Issue it to the capturing stream, or make its stream join the capture by "
                 "waiting for an event that is recorded there."),
       .places = {escape.place, escapes.capture_begun, node}});
}

}  // namespace

void note_possible_escape(Call& call, const Stream& stream, const Job& job) {
  // A thread relaxes its mode in order to do something else during a capture.
  if (!call.system.settings.checks || !job.run || job.subject ||
      call.system.timeline.has_backlog() || call.thread.capture_mode == CaptureMode::relaxed)
    return;
  for (const Capture& capture : call.system.captures) {
    std::vector<Escape>& work = capture.escapes->work;
    if (capture.thread != std::this_thread::get_id() || work.size() == kMostEscapesKept) continue;
    work.push_back({name_of_work(job), job.place,
                    stream.number == 0 || &stream == call.thread.own_streams[stream.device],
                    call.system.stream_races.latest_uses()});
  }
}

void report_escapes_from_empty_graph(System& system, Escapes& escapes) {
  if (!escapes.work.empty())
    report_escape(system, escapes, escapes.work.front(), "which is empty", nullptr);
}

void report_escapes_beside(System& system, Escapes& escapes, const Job& job) {
  if (system.timeline.has_backlog()) return;  // The node may not have run yet.
  std::erase_if(escapes.work, [&](const Escape& escape) {
    if (!shares_memory(escape, system.stream_races.latest_uses())) return false;
    report_escape(system, escapes, escape,
                  fmt::format("in which {} ({}) uses the same memory", name_of_work(job),
                              wording::line_name(job.place, escape.place)),
                  job.place);
    return true;
  });
}

}  // namespace warpwise::device
