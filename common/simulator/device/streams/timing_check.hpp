/// @file
/// Timing that measures nothing: a host's clock that is stopped before the wait, and events that
/// are recorded in another stream than the work.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <thread>

#include "simulator/checks/finding_log.hpp"
#include "simulator/device/streams/timeline.hpp"

namespace warpwise::device {

/// A kernel, a copy or the like that a timer may be meant for.
struct TimedWork {
  std::string name;
  const events::Place* place = nullptr;
  Moment end;
  bool is_kernel = false;
  bool has_event_after = false;  ///< An event that can time it was recorded.
};

/// What the check keeps with an event that the host has recorded.
struct TimingMark {
  const events::Place* place = nullptr;
  std::uint64_t issued = 0;   ///< The number of the latest work at that time, as in a Moment.
  std::uint64_t awaited = 0;  ///< The latest that the event comes after.
  std::shared_ptr<const TimedWork> latest;  ///< Of the thread that recorded it.
};

/// Programs also read clocks to time a launch itself, or the host's work beside a kernel, to keep a
/// deadline, and to write a log. Whatever looks like one of these is not reported.
///
/// Each function is about the calling thread.
class TimingCheck : public events::Listener {
 public:
  TimingCheck(checks::FindingLog& log, const Timeline& timeline) : log_(log), timeline_(timeline) {}

  void note_readings(const ClockReadings& readings);
  /// `job` has just run in `stream`, because of the call at `place`.
  void note_work(const Job& job, const Stream& stream, const events::Place* place);
  /// The host has waited in a call that does nothing else, or in one such as `cudaMemcpy`.
  void note_wait(bool is_explicit);
  void note_query(bool is_ready);
  /// The program ends, so no later reading can explain an earlier one.
  void finish();

  /// For a timed event that has been recorded at `moment`.
  TimingMark mark(const Moment& moment, const events::Place* place);
  /// The program asks for the time between two events.
  void check_events(const TimingMark& start, const TimingMark& stop, const events::Place* place);

  void on_work_start(const events::Work& work) override;
  void on_kernel_start(const events::KernelStart& kernel) override;
  void on_kernel_end(std::uint64_t warp_instructions) override;
  void on_transfer(const events::Transfer& transfer) override;

 private:
  /// From one reading of a clock to the next.
  struct Interval {
    const events::Place *start = nullptr, *stop = nullptr;
    std::shared_ptr<const TimedWork> unfinished;
    bool is_meant = false;       ///< The program has shown that it knows of asynchronous work.
    bool may_go_on = false;      ///< A later reading may be the one that stops the clock.
    bool is_waited_for = false;  ///< After `stop`.
  };
  struct ThreadTimers {
    Interval running;
    std::optional<Interval> suspect;
    std::shared_ptr<TimedWork> latest;
  };
  /// One line of a call stack.
  struct LinePlace : events::Place {
    events::SourceLine at;
    events::SourceLine line() const override { return at; }
  };

  ThreadTimers& own() { return threads_[std::this_thread::get_id()]; }
  bool is_known_to_host(const TimedWork& work) const;
  bool begins_anew(const Interval& earlier, const events::Place* reading);
  const events::Place* place_at(events::SourceLine line);
  void report(const Interval& interval);

  checks::FindingLog& log_;
  const Timeline& timeline_;
  std::map<std::thread::id, ThreadTimers> threads_;
  std::set<std::pair<const events::Place*, const events::Place*>> judged_;
  std::map<const events::Place*, bool> starts_timer_;
  std::deque<LinePlace> places_;
  /// How much the latest work did.
  std::uint64_t warps_ = 0, instructions_ = 0, bytes_ = 0;
};

}  // namespace warpwise::device
