/// @file
/// Many programs cut one buffer into inputs and outputs. Until the ranges that a kernel uses
/// through its arguments meet, a check can save the time to look at each lane.
#pragma once

#include <algorithm>
#include <vector>

#include "simulator/events/events.hpp"

namespace warpwise::checks {

/// The accesses of one kernel to one buffer.
class ArgumentRanges {
 public:
  /// Whether a range that was read has overlapped one that was written. It then stays true.
  bool have_met() const { return have_met_; }

  /// `pointer` tells the kernel's pointers apart.
  void add(const events::Access& access, std::uint64_t pointer) {
    const bool writes = access.operation != events::Operation::load;
    std::vector<Range>& own = writes ? written_ : read_;
    auto range = std::ranges::find(own, pointer, &Range::pointer);
    if (range == own.end()) range = own.insert(range, {pointer});
    range->include(access);
    have_met_ =
        have_met_ || std::ranges::any_of(writes ? read_ : written_, [&](const Range& other) {
          return other.begin < range->end && range->begin < other.end;
        });
    keep(access);
  }

  /// Visits the latest accesses, oldest first.
  template <class Visit>
  void replay(const Visit& visit) {
    for (std::size_t i = count_ - latest_.size(); i < count_; ++i) {
      Kept& kept = latest_[i % kMostKept];
      if (!kept.access.offsets.pattern) kept.access.offsets.from_base = &kept.offsets;
      visit(kept.access);
    }
  }

 private:
  static constexpr std::size_t kMostKept = 4096;

  struct Range {
    void include(const events::Access& access) {
      const auto reach = [&](std::uint64_t offset) {
        begin = std::min(begin, offset);
        end = std::max(end, offset + access.lane_bytes);
      };
      if (const events::Pattern* pattern = access.offsets.pattern) {
        reach(access.offsets.base + pattern->lowest);
        reach(access.offsets.base + pattern->highest);
      } else {
        for (const int lane : events::Lanes{access.lanes}) reach(access.offsets[lane]);
      }
    }

    std::uint64_t pointer = 0;
    std::uint64_t begin = ~std::uint64_t{0}, end = 0;
  };

  struct Kept {
    events::Access access;
    events::PerLane<std::uint64_t> offsets{};  // If it has no pattern.
  };

  void keep(const events::Access& access) {
    if (latest_.size() < kMostKept) latest_.emplace_back();
    Kept& kept = latest_[count_++ % kMostKept];
    kept.access = access;
    if (!access.offsets.pattern) kept.offsets = *access.offsets.from_base;
  }

  std::vector<Range> read_, written_;
  std::vector<Kept> latest_;
  std::size_t count_ = 0;
  bool have_met_ = false;
};

}  // namespace warpwise::checks
