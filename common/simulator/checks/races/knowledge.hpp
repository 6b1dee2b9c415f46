/// @file
/// What threads know of other threads' accesses through fences, flags and named barriers.
#pragma once

#include <algorithm>
#include <vector>

#include "simulator/checks/races/thread_times.hpp"

namespace warpwise::checks {

/// Accesses that a fence has released, by the threads that may rely on them.
struct Released {
  ThreadTimes to_block, to_device;

  bool is_empty() const { return to_block.is_empty() && to_device.is_empty(); }
  void add(const Released& other) {
    to_block.add(other.to_block);
    to_device.add(other.to_device);
  }
};

struct Knowledge {
  ThreadTimes acquired;  ///< These come before whatever the thread does next.
  Released seen;         ///< It has read a flag that carries these. A fence acquires them.
  Released released;     ///< By its own fences, and by those of threads that it has met.

  void add(const Knowledge& other) {
    acquired.add(other.acquired);
    seen.add(other.seen);
    released.add(other.released);
  }
};

/// The Knowledge of each lane of a warp. Lanes that have done the same share one.
class WarpKnowledge {
 public:
  /// Null if the lane knows nothing.
  const Knowledge* of(int lane) const {
    for (const Group& group : groups_) {
      if ((group.lanes & events::lane_bit(lane)) != 0) return &group.knowledge;
    }
    return nullptr;
  }

  /// Calls `visit(knowledge)` for what `lanes` know.
  template <class Visit>
  void for_each(events::LaneMask lanes, Visit visit) const {
    for (const Group& group : groups_) {
      if ((group.lanes & lanes) != 0) visit(group.knowledge);
    }
  }

  /// Calls `change(knowledge)` for what `lanes` know, and no other lane.
  template <class Change>
  void update(events::LaneMask lanes, Change change) {
    events::LaneMask ignorant = lanes;
    for (std::size_t i = groups_.size(); i-- > 0;) {
      const events::LaneMask others = groups_[i].lanes & ~lanes;
      if (others == groups_[i].lanes) continue;
      if (others != 0) groups_.push_back({others, groups_[i].knowledge});
      groups_[i].lanes &= lanes;
      ignorant &= ~groups_[i].lanes;
      change(groups_[i].knowledge);
    }
    if (ignorant != 0) change(groups_.emplace_back(Group{ignorant, {}}).knowledge);
  }

  void add_to(Knowledge& pool, events::LaneMask lanes = events::kAllLanes) const {
    for_each(lanes, [&](const Knowledge& knowledge) { pool.add(knowledge); });
  }

  void assign(const Knowledge& knowledge, events::LaneMask lanes = events::kAllLanes) {
    for (Group& group : groups_) group.lanes &= ~lanes;
    std::erase_if(groups_, [](const Group& group) { return group.lanes == 0; });
    groups_.push_back({lanes, knowledge});
  }

 private:
  struct Group {
    events::LaneMask lanes;
    Knowledge knowledge;
  };

  std::vector<Group> groups_;
};

}  // namespace warpwise::checks
