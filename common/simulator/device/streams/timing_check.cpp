#include "simulator/device/streams/timing_check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "simulator/device/streams/timer_source.hpp"
#include "simulator/wording/wording.hpp"

namespace warpwise::device {
namespace {

// The cost of a launch or a copy is measured with one that does less than this.
constexpr std::uint64_t kTrivialInstructions = 256, kTrivialInstructionsPerWarp = 4;
constexpr std::uint64_t kTrivialBytes = 16 << 10;

}  // namespace

void TimingCheck::on_work_start(const events::Work& /*work*/) {
  warps_ = instructions_ = bytes_ = 0;
}

void TimingCheck::on_kernel_start(const events::KernelStart& kernel) {
  warps_ += kernel.grid.count() * ((kernel.block.count() - 1) / events::kWarpSize + 1);
}

void TimingCheck::on_kernel_end(std::uint64_t warp_instructions) {
  instructions_ += warp_instructions;
}

void TimingCheck::on_transfer(const events::Transfer& transfer) { bytes_ += transfer.bytes; }

bool TimingCheck::is_known_to_host(const TimedWork& work) const {
  return timeline_.known_to_host().includes(work.end.finished);
}

// If not, the reading may be the one that really stops the clock.
bool TimingCheck::begins_anew(const Interval& earlier, const events::Place* reading) {
  if (reading == earlier.start) return true;
  if (!reading || !earlier.stop) return false;
  const auto [known, is_new] = starts_timer_.try_emplace(reading);
  if (is_new) known->second = starts_timer(part_lines(*earlier.stop, *reading).later);
  return known->second;
}

void TimingCheck::note_readings(const ClockReadings& readings) {
  if (readings.count == 0) return;
  auto& [running, suspect, latest] = own();
  if (suspect && suspect->is_waited_for && begins_anew(*suspect, readings.first)) report(*suspect);
  suspect.reset();
  // A second reading before the next call times the host's own work.
  if (readings.count == 1 && running.unfinished && !running.is_meant &&
      !is_known_to_host(*running.unfinished)) {
    suspect = running;
    suspect->stop = readings.first;
  }
  running = {.start = readings.last};
}

void TimingCheck::note_work(const Job& job, const Stream& stream, const events::Place* place) {
  if (!job.run || job.subject || job.activity == report::Activity::host_function) return;
  auto& [running, suspect, latest] = own();
  const bool is_kernel = job.activity == report::Activity::kernel;
  latest = std::make_shared<TimedWork>(TimedWork{name_of_work(job), place, stream.last, is_kernel});
  if (suspect && is_kernel) suspect->may_go_on = true;
  const bool is_trivial =
      instructions_ < kTrivialInstructions + kTrivialInstructionsPerWarp * warps_ &&
      bytes_ < kTrivialBytes;
  // A kernel that waits for the host is meant to be unfinished.
  if (timeline_.has_backlog()) return running.unfinished.reset();
  // A memset is mostly preparation, and the host does most of a pageable copy itself.
  if (!running.start || is_trivial || job.pageable || job.activity == report::Activity::memset)
    return;
  if (is_kernel || !running.unfinished || !running.unfinished->is_kernel)
    running.unfinished = latest;
}

void TimingCheck::note_wait(bool is_explicit) {
  auto& [running, suspect, latest] = own();
  if (running.unfinished && !running.unfinished->is_kernel && is_known_to_host(*running.unfinished))
    running.unfinished.reset();
  if (running.unfinished) running.is_meant = true;
  if (!suspect || suspect->is_waited_for || !is_known_to_host(*suspect->unfinished)) return;
  suspect->is_waited_for = true;
  if (is_explicit || suspect->may_go_on) return;
  report(*suspect);
  suspect.reset();
}

void TimingCheck::note_query(bool is_ready) {
  auto& [running, suspect, latest] = own();
  if (running.unfinished) running.is_meant = true;
  if (is_ready) suspect.reset();
}

void TimingCheck::finish() {
  if (const std::optional<Interval> suspect = std::exchange(own().suspect, {})) report(*suspect);
}

const events::Place* TimingCheck::place_at(events::SourceLine line) {
  places_.emplace_back().at = std::move(line);
  return &places_.back();
}

void TimingCheck::report(const Interval& interval) {
  if (!interval.stop || !judged_.emplace(interval.start, interval.stop).second) return;
  // Two readings from one line are not a start and a stop, and neither are those of a library.
  const auto [start_lines, stop_lines] = part_lines(*interval.start, *interval.stop);
  const TimedWork& work = *interval.unfinished;
  if (start_lines.empty() || stop_lines.empty() ||
      (has_text(start_lines) && has_text(stop_lines)) || starts_timer(stop_lines) ||
      has_host_work_between(part_lines(*work.place, *interval.stop)))
    return;
  const events::Place *start = place_at(start_lines.front()), *stop = place_at(stop_lines.front());
  log_.add({.kind = "bad-timing",
            .severity = report::Severity::warning,
            .message = fmt::format(
                "The host's clock is read at {} and again here, but nothing in between waits for "
                "{} ({}). So the difference is the time to queue that work, not the time to run "
                "it.\nCall cudaDeviceSynchronize() before the clock is stopped, or time the work "
                "with CUDA events.",
                wording::line_name(start, stop), work.name, wording::line_name(work.place, stop)),
            .places = {stop, work.place, start, interval.stop}});
}

TimingMark TimingCheck::mark(const Moment& moment, const events::Place* place) {
  auto& [running, suspect, latest] = own();
  if (running.unfinished) running.is_meant = true;
  if (latest && moment.finished.includes(latest->end.finished)) latest->has_event_after = true;
  return {place, timeline_.latest_work(),
          std::max(moment.latest_work, timeline_.host().latest_work), latest};
}

void TimingCheck::check_events(const TimingMark& start, const TimingMark& stop,
                               const events::Place* place) {
  const TimedWork* work = stop.latest.get();
  if (!work || work->end.latest_work <= start.issued || stop.awaited > start.issued ||
      work->has_event_after || !judged_.emplace(start.place, stop.place).second)
    return;
  log_.add({.kind = "bad-timing",
            .severity = report::Severity::warning,
            .message = fmt::format(
                "The events that are recorded at {} and here have no work between them, because {} "
                "({}) runs in another stream. So their elapsed time does not include it.\nAn event "
                "marks a point in one stream. Give cudaEventRecord the stream of the work as its "
                "second argument.",
                wording::line_name(start.place, stop.place), work->name,
                wording::line_name(work->place, stop.place)),
            .places = {stop.place, work->place, start.place, place}});
}

}  // namespace warpwise::device
