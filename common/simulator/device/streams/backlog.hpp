/// @file
/// The work that could not be executed when it was issued: a kernel that waits for the host, and
/// everything that is ordered after it.
#pragma once

#include <deque>
#include <map>

#include "simulator/device/streams/jobs.hpp"

namespace warpwise::device {

class Backlog {
 public:
  struct Item {
    Job job;
    const Stream* stream = nullptr;
    Moment start;  ///< Its clock counts the job itself.
    Rest rest;     ///< Set once it has begun.
  };

  bool is_empty() const { return queues_.empty(); }
  /// Whether some of the work that `clock` counts is still here.
  bool holds_any_of(const events::StreamClock& clock) const;
  void add(Item item);
  /// Tries each item that waits for no other, until none finishes. `attempt` says whether one did.
  void advance(const std::function<bool(Item&)>& attempt);

  static bool is_part_of(const Item& item, const events::StreamClock& clock) {
    return clock[item.stream->index] >= item.start.finished[item.stream->index];
  }

 private:
  bool finish_first_of(std::size_t stream, const std::function<bool(Item&)>& attempt);

  std::map<std::size_t, std::deque<Item>> queues_;  ///< By the stream's index. None is empty.
};

}  // namespace warpwise::device
