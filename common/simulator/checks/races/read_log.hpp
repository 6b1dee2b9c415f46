/// @file
/// Reads of a buffer that nobody has written yet, kept in case somebody does.
#pragma once

#include <vector>

#include "simulator/checks/races/shadow.hpp"

namespace warpwise::checks {

class ReadLog {
 public:
  /// Further requests are not remembered.
  static constexpr std::size_t kLongest = 1 << 13;

  bool is_full() const { return reads_.size() == kLongest; }

  void add(const Touch& of_lane_0, const events::Access& access) {
    if (is_full()) return;
    if (!access.offsets.pattern) irregular_.push_back(*access.offsets.from_base);
    Read& read = reads_.emplace_back();
    read.of_lane_0 = of_lane_0;
    read.lanes = access.lanes;
    read.bytes = access.lane_bytes;
    read.base = access.offsets.base;
    read.pattern = access.offsets.pattern;
  }

  void clear() {
    reads_.clear();
    irregular_.clear();
  }

  /// Calls `visit(touch, offset, bytes)` for each lane of each read, oldest first.
  template <class Visit>
  void for_each(Visit visit) const {
    const events::PerLane<std::uint64_t>* irregular = irregular_.data();
    for (const Read& read : reads_) {
      const events::Offsets offsets{read.pattern ? &read.pattern->from_first : irregular++,
                                    read.base};
      for (const int lane : events::Lanes{read.lanes})
        visit(read.of_lane_0.of_lane(lane), offsets[lane], read.bytes);
    }
  }

 private:
  struct Read {
    Touch of_lane_0;
    events::LaneMask lanes;
    int bytes;
    std::uint64_t base;
    const events::Pattern* pattern;  // If null, the next of `irregular_` has the offsets.
  };

  std::vector<Read> reads_;
  std::vector<events::PerLane<std::uint64_t>> irregular_;
};

}  // namespace warpwise::checks
