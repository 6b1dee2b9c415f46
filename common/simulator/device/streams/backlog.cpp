#include "simulator/device/streams/backlog.hpp"

#include <algorithm>
#include <utility>

namespace warpwise::device {

bool Backlog::holds_any_of(const events::StreamClock& clock) const {
  return std::ranges::any_of(
      queues_, [&](const auto& queue) { return is_part_of(queue.second.front(), clock); });
}

void Backlog::add(Item item) { queues_[item.stream->index].push_back(std::move(item)); }

bool Backlog::finish_first_of(std::size_t stream, const std::function<bool(Item&)>& attempt) {
  const auto own = queues_.find(stream);
  if (own == queues_.end()) return false;
  const auto comes_first = [&](const auto& other) {
    return other.first != stream &&
           is_part_of(other.second.front(), own->second.front().start.finished);
  };
  if (std::ranges::any_of(queues_, comes_first)) return false;
  // It leaves the queue first, because it may throw.
  Item item = std::move(own->second.front());
  own->second.pop_front();
  if (own->second.empty()) queues_.erase(own);
  if (attempt(item)) return true;
  queues_[stream].push_front(std::move(item));
  return false;
}

void Backlog::advance(const std::function<bool(Item&)>& attempt) {
  for (bool has_finished_one = true; std::exchange(has_finished_one, false);) {
    for (auto queue = queues_.begin(); queue != queues_.end();) {
      const std::size_t stream = queue->first;
      while (finish_first_of(stream, attempt)) has_finished_one = true;
      queue = queues_.upper_bound(stream);
    }
  }
}

}  // namespace warpwise::device
