/// @file
/// A stream, a piece of work for it, and a point in time.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "report/report.hpp"
#include "simulator/events/events.hpp"

namespace warpwise::device {

/// A point in the program: the work that has finished by then, and its modelled time.
struct Moment {
  events::StreamClock finished;
  double time = 0;
  std::uint64_t latest_work = 0;  ///< The last of that work to be issued, counted over all streams.

  void advance_to(const Moment& other);
};

/// Attributes of a stream that change only a card's speed. They are kept to be read back.
struct StreamHints {
  void* window_start = nullptr;
  std::size_t window_bytes = 0;
  float hit_ratio = 0;
  int on_hit = 0, on_miss = 0;  ///< As `cudaAccessProperty`.
  int way_of_waiting = -1;      ///< As `cudaSynchronizationPolicy`, once it is set.
};

struct Stream {
  std::size_t index = 0;  ///< Into a StreamClock. A later stream may take it over.
  int number = 0;         ///< 0 for a device's default stream.
  int device = 0;
  bool blocks = true;  ///< Waits for the default stream, and makes it wait.
  int priority = 0;
  Moment last;  ///< When its latest work is done. Only the timeline changes it.
  StreamHints hints;
};

/// Something to do in a stream.
struct Job {
  report::Activity activity = report::Activity::kernel;
  std::string name;
  const events::Place* place = nullptr;
  std::uint64_t bytes = 0;
  bool pageable = false;
  /// Does the work and returns its modelled duration.
  std::function<double(const Stream&)> run;
  /// Called once the checks have judged the work.
  std::function<void()> afterwards;
  /// The addresses and lengths that must still be allocated when a graph replays it.
  std::vector<std::pair<std::uint64_t, std::uint64_t>> ranges;
  events::Work::Role role = events::Work::uses;
  const events::Buffer* subject = nullptr;  ///< What it allocates or frees.
  bool is_in_graph = false;
  bool is_staged = false;                     ///< As in events::Work.
  std::vector<std::uint64_t> host_addresses;  ///< The program's own memory that it copies.
  /// If the job was in the backlog, this is told the modelled time at which it was done.
  std::function<void(double)> done_late;
};

/// Goes on with a job that has paused, and returns its whole modelled duration unless it pauses
/// again. The argument says whether the host is waiting for it.
using Rest = std::function<std::optional<double>(bool)>;

}  // namespace warpwise::device
