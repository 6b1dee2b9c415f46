/// @file
/// Streams and events: what is ordered after what, and when the model says it happens.
///
/// Work is executed the moment it is issued, but the host is not taken to know that until it waits.
#pragma once

#include <array>
#include <deque>
#include <functional>
#include <vector>

#include "report/report.hpp"
#include "simulator/cards/profiles.hpp"
#include "simulator/device/host.hpp"
#include "simulator/events/listener.hpp"

namespace warpwise::device {

/// A point in the program: the work that has finished by then, and its modelled time.
struct Moment {
  events::StreamClock finished;
  double time = 0;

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
};

class Timeline {
 public:
  Timeline(const cards::Profile& profile, int devices, events::Audience& audience, Host& recorder);

  Stream& default_stream(int device) { return streams_[device]; }
  Stream& add_stream(int device, bool blocks, int priority);
  /// The program is done with `stream`. Its place is used again once the host has waited for it.
  void retire(Stream& stream) { retired_.push_back(&stream); }

  /// Runs `job` after the stream's earlier work.
  void submit(Stream& stream, const Job& job);
  /// Makes the stream's later work wait for `moment`.
  void order_after(Stream& stream, const Moment& moment);
  /// The point that work issued to `stream` now would have to wait for.
  Moment end_of(const Stream& stream) const;
  Moment end_of_device(int device);

  const Moment& host() const { return host_; }
  /// What the code that is running on the host may know to be finished.
  const events::StreamClock& known_to_host() const { return told_; }
  bool is_known_to_host(const Moment& moment) const {
    return host_.finished.includes(moment.finished);
  }
  void spend(double microseconds) { host_.time += microseconds; }
  /// The host waits until `moment`. `span` says why; its times are filled in.
  void wait(const Moment& moment, report::Span span, const events::Place* place);
  /// The host waits as part of a call that has a span of its own.
  void wait(const Moment& moment);
  /// Whether `moment` has come. Asking brings it nearer, so a loop of queries ends.
  bool query(const Moment& moment);

 private:
  enum Engine { kCompute, kUpload, kDownload, kEngines };

  /// When a device's work is done, kept up to date so that no call has to look at every stream.
  struct Ends {
    Moment blocking, non_blocking;
    Moment all;  ///< As of the last time that it was asked for.
  };

  /// The engines that `job` occupies, as bits.
  unsigned engines_for(const Job& job) const;
  void record_span(report::Span span, const events::Place* place);

  const cards::Profile& profile_;
  events::Audience& audience_;
  Host& recorder_;
  std::deque<Stream> streams_;
  std::deque<Stream*> retired_;
  int streams_created_ = 0;
  std::vector<std::array<double, kEngines>> engine_free_at_;
  std::vector<Ends> ends_;
  Moment host_;
  /// The same, and the work before any host function: that may have told a thread, unseen by us.
  events::StreamClock told_;
};

}  // namespace warpwise::device
