// Threads of one kernel that use the same bytes with nothing to order them.
//
// Most reads are of data that nobody writes before the next barrier, or in the whole kernel. So
// reads are only logged, and enter the shadow when the first write to their buffer arrives.
#include <algorithm>

#include "simulator/checks/checks.hpp"
#include "simulator/checks/races/race_wording.hpp"
#include "simulator/checks/races/read_log.hpp"
#include "simulator/checks/races/shadow.hpp"

namespace warpwise::checks {
namespace {

using events::Strength;

struct Tracker {
  const events::Buffer* buffer = nullptr;
  bool is_written = false;
  ReadLog log;
  Shadow shadow;
};

// Calls `visit(page, cell)` for the cells under one lane's bytes, which never cross a page.
template <class Visit>
void for_cells(Shadow& shadow, std::uint64_t offset, int bytes, Visit visit) {
  Shadow::Page& page = shadow.page_for(offset, bytes);
  const std::uint64_t first = offset % Shadow::kPageBytes;
  const std::uint64_t end = std::min(first + bytes, Shadow::kPageBytes);
  for (std::uint64_t cell = first >> page.shift; cell << page.shift < end; ++cell)
    visit(page, cell);
}

void add_reader(Shadow::Page& page, std::uint64_t cell, const Touch& read, std::uint64_t oldest) {
  if (page.reads.empty()) page.reads.resize(page.writes.size());
  page.reads[cell].add(read, oldest);
}

// Enters a plain access in a cell, unless another thread has used that cell in a way that may race.
bool enter_if_alone(Shadow::Page& page, std::uint64_t cell, const Touch& touch, bool writes,
                    std::uint64_t oldest) {
  const auto is_rival = [&](const Touch& earlier) { return earlier.rivals(touch, oldest); };
  if (is_rival(page.writes[cell])) return false;
  if (!writes) return add_reader(page, cell, touch, oldest), true;
  if (!page.reads.empty() &&
      (is_rival(page.reads[cell].latest) || is_rival(page.reads[cell].other)))
    return false;
  page.writes[cell] = touch;
  return true;
}

// The same for whole groups of lanes that use adjacent bytes. Returns the lanes that are left.
events::LaneMask enter_groups(Shadow& shadow, const events::Access& access, const Touch& of_lane_0,
                              std::uint64_t oldest) {
  const events::Pattern* pattern = access.offsets.pattern;
  const int bytes = access.lane_bytes, run = pattern ? pattern->adjacent_lanes(bytes) : 1;
  if (run == 1) return access.lanes;
  const bool writes = access.operation != events::Operation::load;
  const int lane_shift = std::countr_zero(static_cast<unsigned>(bytes));
  for (int lane = 0; lane < events::kWarpSize;) {
    const std::uint64_t offset = access.offsets[lane];
    const int aligned_lanes = 1 << std::countr_zero(offset >> lane_shift | lane | run);
    Shadow::Page& page = shadow.page_for(offset, bytes, aligned_lanes);
    if (page.lanes == 1 || !enter_if_alone(page, offset % Shadow::kPageBytes >> page.shift,
                                           of_lane_0.of_lane(lane), writes, oldest)) {
      return events::kAllLanes << lane;
    }
    lane += page.lanes;
  }
  return 0;
}

class RaceCheck : public events::Listener {
 public:
  explicit RaceCheck(FindingLog& log) : log_(log) {}

  bool wants_accesses() const override { return true; }

  bool wants_loads_of(const events::Buffer& buffer) const override {
    const auto tracker = global_.find(&buffer);
    return tracker == global_.end() || !tracker->second.log.is_full();
  }

  void on_kernel_start(const events::KernelStart& kernel) override {
    order_.start_kernel(kernel.block.count());
  }

  void on_kernel_end(std::uint64_t /*warp_instructions*/) override {
    global_.clear();
    shared_.clear();
    ++generation_;
  }

  void on_free(const events::Buffer& buffer) override {
    global_.erase(&buffer);
    ++generation_;
  }

  void on_block_start(const events::WarpAt& at) override {
    order_.start_block(at.slot);
    if (std::ssize(shared_) <= at.slot) shared_.resize(at.slot + 1);
    forget_shared(at.slot);
  }

  void on_barrier(const events::Barrier& barrier) override {
    order_.pass_barrier(barrier.at.slot);
    forget_shared(barrier.at.slot);
  }

  void on_warp_sync(const events::WarpAt& at, events::LaneMask lanes, bool whole_warp) override {
    order_.synchronise_warp(at, lanes, whole_warp);
  }

  void on_fence(const events::WarpAt& at, events::LaneMask lanes) override {
    order_.release(at, lanes);
  }

  void on_access(const events::Access& access) override {
    if (access.strength != Strength::plain && access.operation != events::Operation::store) {
      order_.acquire(access.at);
    }
    const Site& site = site_of(access);
    const Touch touch{.thread = thread_number(access.at, 0),
                      .strength = static_cast<std::uint64_t>(access.strength),
                      .time = order_.now(),
                      .place = site.place_number};
    if (!site.tracker->is_written && access.operation == events::Operation::load) {
      site.tracker->log.add(touch, access);
    } else {
      check(*site.tracker, access, touch);
    }
  }

 private:
  // What an instruction needed last time, and most likely needs again.
  struct Site {
    std::uint64_t generation = 0;
    const events::Place* place = nullptr;
    const events::Buffer* buffer = nullptr;
    Tracker* tracker = nullptr;
    int slot = 0;
    std::uint32_t place_number = 0;
  };

  const Site& site_of(const events::Access& access) {
    if (access.site < sites_.size()) {
      const Site& site = sites_[access.site];
      if (site.generation == generation_ && site.place == access.at.place &&
          site.buffer == access.buffer && site.slot == access.at.slot) {
        return site;
      }
    }
    return look_up_site(access);
  }

  [[gnu::noinline]] const Site& look_up_site(const events::Access& access) {
    if (sites_.size() <= access.site) sites_.resize(access.site + 1);
    Site& site = sites_[access.site];
    const std::uint32_t number =
        site.place == access.at.place ? site.place_number : number_of(access.at.place);
    site = {generation_,          access.at.place, access.buffer,
            &tracker_for(access), access.at.slot,  number};
    return site;
  }

  void forget_shared(int slot) {
    for (const auto& tracker : shared_[slot]) {
      tracker->log.clear();
      tracker->is_written = false;
    }
  }

  Tracker& tracker_for(const events::Access& access) {
    if (!access.buffer->is_shared()) return global_[access.buffer];
    std::vector<std::unique_ptr<Tracker>>& trackers = shared_[access.at.slot];
    for (const auto& tracker : trackers) {
      if (tracker->buffer == access.buffer) return *tracker;
    }
    trackers.push_back(std::make_unique<Tracker>());
    trackers.back()->buffer = access.buffer;
    return *trackers.back();
  }

  std::uint32_t number_of(const events::Place* place) {
    const auto number = std::ranges::find(places_, place) - places_.begin();
    if (number == std::ssize(places_)) places_.push_back(place);
    return static_cast<std::uint32_t>(number);
  }

  static void replay_log(Tracker& tracker, std::uint64_t oldest) {
    tracker.log.for_each([&](const Touch& read, std::uint64_t offset, int bytes) {
      for_cells(tracker.shadow, offset, bytes, [&](Shadow::Page& page, std::uint64_t cell) {
        add_reader(page, cell, read, oldest);
      });
    });
    tracker.log.clear();
    tracker.is_written = true;
  }

  [[gnu::noinline]] void check(Tracker& tracker, const events::Access& access, Touch of_lane_0) {
    // Shared memory's cells are reused by later blocks; their age tells them apart.
    const std::uint64_t oldest =
        access.buffer->is_shared() ? order_.last_barrier(access.at.slot) : 1;
    if (!tracker.is_written) replay_log(tracker, oldest);
    const bool is_plain = access.strength == Strength::plain;
    const bool writes = access.operation != events::Operation::load;
    const events::Offsets offsets = access.offsets;
    const int bytes = access.lane_bytes;
    const events::LaneMask lanes =
        is_plain ? enter_groups(tracker.shadow, access, of_lane_0, oldest) : access.lanes;
    for (const int lane : events::Lanes{lanes}) {
      const Touch touch = of_lane_0.of_lane(lane);
      for_cells(tracker.shadow, offsets[lane], bytes, [&](Shadow::Page& page, std::uint64_t cell) {
        if (!is_plain || !enter_if_alone(page, cell, touch, writes, oldest))
          check_cell(page, cell, access, lane, touch, oldest);
      });
    }
  }

  [[gnu::noinline]] void check_cell(Shadow::Page& page, std::uint64_t cell,
                                    const events::Access& access, int lane, Touch touch,
                                    std::uint64_t oldest) {
    const bool writes = access.operation != events::Operation::load;
    const auto races_with = [&](const Touch& earlier) {
      return earlier.rivals(touch, oldest) && conflicts(earlier, access, lane);
    };
    Touch& write = page.writes[cell];
    const bool races = races_with(write);
    touch.is_repeat = races && access.operation == events::Operation::store &&
                      (access.changed & events::lane_bit(lane)) == 0;
    if (races) report(access, lane, write, true, writes ? touch.is_repeat : write.is_repeat);
    if (!writes) return add_reader(page, cell, touch, oldest);
    if (!page.reads.empty()) {
      for (const Touch* read : {&page.reads[cell].latest, &page.reads[cell].other}) {
        if (races_with(*read)) report(access, lane, *read, read->is_store, touch.is_repeat);
      }
    }
    // Other threads' atomics do not race with this one, but may with the store before it.
    if (access.strength != Strength::plain && write.time >= oldest &&
        static_cast<Strength>(write.strength) == Strength::plain) {
      write.is_store = 1;
      add_reader(page, cell, write, oldest);
    }
    write = touch;
  }

  bool conflicts(const Touch& earlier, const events::Access& access, int lane) const {
    const auto strength = static_cast<Strength>(earlier.strength);
    if (strength != Strength::plain && access.strength != Strength::plain) {
      // `volatile` was how code once relied on the lanes of a warp running in step.
      const bool relies_on_lockstep =
          strength == Strength::volatile_access && access.strength == strength &&
          access.buffer->is_shared() &&
          (earlier.thread ^ thread_number(access.at, lane)) < events::kWarpSize;
      if (!relies_on_lockstep) return false;
    }
    return !order_.precedes(earlier.thread, earlier.time, access.at, lane);
  }

  void report(const events::Access& access, int lane, const Touch& earlier, bool earlier_writes,
              bool is_harmless) {
    const bool writes = access.operation != events::Operation::load;
    if (writes != earlier_writes) {
      // A plain read is the usual first guess of a compare-and-swap loop, or a look at a maximum.
      const Strength of_write = writes ? access.strength : static_cast<Strength>(earlier.strength);
      if (of_write == Strength::compare_and_swap) return;
      is_harmless |= of_write == Strength::extremum;
    }
    const events::Place* earlier_place = places_[earlier.place];
    const auto [first, second] = std::minmax(earlier_place, access.at.place, std::less());
    if (!log_.is_first(is_harmless ? "harmless race" : "race", first, second)) return;
    log_.add(
        describe_race(log_.kernel(), {{earlier.thread, earlier_place, earlier_writes,
                                       static_cast<Strength>(earlier.strength) >= Strength::atomic},
                                      {thread_number(access.at, lane), access.at.place, writes,
                                       access.strength >= Strength::atomic},
                                      access.buffer,
                                      access.offsets[lane],
                                      access.element_bytes,
                                      is_harmless}));
  }

  FindingLog& log_;
  HappensBefore order_;
  std::unordered_map<const events::Buffer*, Tracker> global_;
  std::vector<std::vector<std::unique_ptr<Tracker>>> shared_;  // By the slot of the block.
  std::vector<const events::Place*> places_ = {nullptr};
  std::vector<Site> sites_;
  std::uint64_t generation_ = 1;  // Moves on whenever a tracker goes.
};

WARPWISE_CHECK(RaceCheck, Runs::with_checks);

}  // namespace
}  // namespace warpwise::checks
