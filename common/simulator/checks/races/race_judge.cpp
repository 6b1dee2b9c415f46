#include "simulator/checks/races/race_judge.hpp"

#include <algorithm>

namespace warpwise::checks {
namespace {

using events::Operation;
using events::Strength;

// Lanes that pass values along each read a word of their own. Those that watch a flag share one.
bool reads_a_word_for_each_lane(const events::Access& access) {
  std::vector<std::uint64_t> offsets;
  for (const int lane : events::Lanes{access.lanes}) offsets.push_back(access.offsets[lane]);
  std::ranges::sort(offsets);
  return offsets.size() > 1 && std::ranges::adjacent_find(offsets) == offsets.end();
}

}  // namespace

void RaceJudge::start_block(int slot) {
  if (std::ssize(residents_) <= slot) residents_.resize(slot + 1);
  residents_[slot] = {};
}

void RaceJudge::note_barrier(const events::Barrier& barrier) {
  Resident& resident = residents_[barrier.at.slot];
  resident.partial_barrier = barrier.is_partial ? barrier.at.place : nullptr;
  if (!barrier.is_partial) resident.barrier = barrier.at.place;
}

void RaceJudge::note_arrival(const events::BarrierArrival& arrival) {
  residents_[arrival.at.slot].partial_barrier = arrival.at.place;
}

void RaceJudge::note_fence(const events::Fence& fence) {
  History& history = history_of(fence.at);
  history.has_device_fence |= fence.scope == events::Scope::device;
  if (fence.releases) history.fence = fence, history.fence_time = order_.now();
}

void RaceJudge::note_signal(const events::Access& access) {
  const events::Buffer& buffer = *access.buffer;
  if (access.strength == Strength::mbarrier || buffer.address == log_.kernel().grid_workspace)
    return;
  const bool swaps =
      access.strength == Strength::compare_and_swap || access.strength == Strength::exchange;
  const Signal signal{.place = access.at.place,
                      .address = buffer.address + access.offsets[events::first_lane(access.lanes)],
                      .time = order_.now(),
                      .is_wait = swaps || access.changed != access.lanes,
                      .swaps = swaps};
  Resident& resident = residents_[access.at.slot];
  if (access.observes())
    (buffer.is_shared() ? resident.received_in_block : resident.received) = signal;
  if (access.operation != Operation::load && !buffer.is_shared())
    history_of(access.at).sent = signal;
}

// A fence discards what its SM has cached. So a missing one does no harm on today's cards where the
// reader's block has another nearby, as in published chained scans. A lock's data is used again and
// again, so it may well be in the cache.
bool RaceJudge::can_do_without_fence(const Race& race) const {
  if (!race.spans_blocks()) return true;
  const History& reader = history_of(race.later.thread);
  const bool is_lock = race.signal_swaps && reader.sent.place != race.signal;
  return reader.has_device_fence && !is_lock;
}

void RaceJudge::end_kernel() {
  std::vector<Draft> drafts;
  for (Race& race : unfenced_reads_) {
    race.is_harmless = can_do_without_fence(race);
    drafts.push_back(describe_race(log_.kernel(), race));
  }
  if (!drafts.empty() && !has_error_) {
    const auto error = std::ranges::find(drafts, report::Severity::error, &Draft::severity);
    log_.add(error == drafts.end() ? drafts.front() : *error);
  }
  unfenced_reads_.clear();
  residents_.clear();
  if (!histories_.empty()) histories_ = decltype(histories_)();
  has_error_ = false;
}

RaceJudge::History& RaceJudge::history_of(const events::WarpAt& at) {
  History*& history = residents_[at.slot].history;
  if (!history) history = &histories_[at.block];
  return *history;
}

const RaceJudge::History& RaceJudge::history_of(std::uint64_t thread) const {
  static constexpr History kNone{};
  const auto history = histories_.find(thread >> kThreadBits);
  return history == histories_.end() ? kNone : history->second;
}

events::SiteSource RaceJudge::source_of(const events::Access& access) const {
  const std::vector<events::SiteSource>* sites = log_.kernel().sites;
  return sites ? (*sites)[access.site] : events::SiteSource{};
}

std::uint32_t RaceJudge::number_of_place(const events::Access& access) {
  const Line line{access.at.place, source_of(access)};
  const auto number = std::ranges::find(lines_, line) - lines_.begin();
  if (number == std::ssize(lines_)) lines_.push_back(line);
  return static_cast<std::uint32_t>(number);
}

Flaw RaceJudge::flaw_between(const Touch& earlier, const events::Access& access, int lane) const {
  const auto strength = static_cast<Strength>(earlier.strength);
  const auto order = [&] { return order_.order_of(earlier.thread, earlier.time, access.at, lane); };
  if (!events::is_strong(strength) || !events::is_strong(access.strength)) {
    const Order found = order();
    if (found == Order::none) return Flaw::unordered;
    // Without the reader's fence, only a plain load can be served too early or from a stale cache.
    const bool may_be_stale =
        access.strength == Strength::plain && access.operation == Operation::load;
    return found == Order::seen && may_be_stale && !source_of(access).passes_l1
               ? Flaw::readers_fence
               : Flaw::none;
  }
  const std::uint64_t distance = earlier.thread ^ thread_number(access.at, lane);
  const bool spans_blocks = distance >> kThreadBits != 0;
  if (spans_blocks && (earlier.is_narrow || access.scope == events::Scope::block))
    return order() == Order::none ? Flaw::narrow_atomic : Flaw::none;
  if (strength != Strength::volatile_access || access.strength != strength ||
      access.operation != Operation::load) {
    return Flaw::none;
  }
  if (spans_blocks) {
    const bool is_unfenced = is_handed_over_unfenced(earlier, access, lane);
    return is_unfenced && order() == Order::none ? Flaw::unfenced_volatile : Flaw::none;
  }
  // `volatile` was how code once relied on the lanes of a warp running in step.
  const bool relies_on_lockstep = access.buffer->is_shared() && distance < events::kWarpSize &&
                                  !earlier.is_lone && order() == Order::none &&
                                  reads_a_word_for_each_lane(access);
  return relies_on_lockstep ? Flaw::lockstep : Flaw::none;
}

// The writer's last word was a signal at another address, and the reader has just read it there.
bool RaceJudge::is_handed_over_unfenced(const Touch& write, const events::Access& read,
                                        int lane) const {
  const Signal &sent = history_of(write.thread).sent, &received = residents_[read.at.slot].received;
  return sent.address == received.address && received.place != read.at.place &&
         sent.place != lines_[write.place].place &&
         sent.address != read.buffer->address + read.offsets[lane];
}

void RaceJudge::add_circumstances(Race& race, const Touch& earlier,
                                  const events::WarpAt& at) const {
  const Resident& resident = residents_[at.slot];
  const History& history = history_of(earlier.thread);
  race.barrier = resident.barrier;
  race.partial_barrier = resident.partial_barrier;
  if (history.fence_time > earlier.time) race.fence = history.fence;

  const bool in_block = !race.spans_blocks() && resident.received_in_block.place;
  const Signal& received = in_block ? resident.received_in_block : resident.received;
  const bool may_be_meant_to_order =
      race.spans_blocks()
          ? history.sent.time >= earlier.time && received.time >= earlier.time &&
                (received.is_wait || (!race.later.writes && race.later.place != race.earlier.place))
          : received.is_wait && received.time >= earlier.time;
  if (may_be_meant_to_order || race.flaw == Flaw::readers_fence)
    race.signal = received.place, race.signal_swaps = received.swaps;
}

void RaceJudge::report(Flaw flaw, const events::Access& access, int lane, const Touch& earlier,
                       bool earlier_writes, bool is_harmless) {
  const auto earlier_strength = static_cast<Strength>(earlier.strength);
  const bool writes = access.operation != Operation::load;
  if (writes != earlier_writes && flaw != Flaw::narrow_atomic) {
    // A plain read is the usual first guess of a compare-and-swap loop, or a look at a maximum.
    const Strength of_write = writes ? access.strength : earlier_strength;
    if (of_write == Strength::compare_and_swap) return;
    is_harmless |= of_write == Strength::extremum;
  }
  is_harmless |= flaw == Flaw::unfenced_volatile;
  const Line earlier_line = lines_[earlier.place];
  // Cooperative groups let a whole warp store one value, and the user can do nothing about it.
  if (is_harmless && writes && earlier_writes && earlier_line.source.is_in_library) return;
  const auto [first, second] = std::minmax(earlier_line.place, access.at.place, std::less());
  const char* variety = is_harmless ? "harmless race" : "race";
  if (flaw == Flaw::readers_fence)
    variety = earlier.thread >> kThreadBits == access.at.block ? "unfenced read" : "stale read";
  if (!log_.is_first(variety, first, second)) return;
  const Line line = lines_[number_of_place(access)];
  Race race{.flaw = flaw,
            .earlier = {earlier.thread, earlier_line.place, earlier_line.source.call,
                        earlier_writes, earlier_strength},
            .later = {thread_number(access.at, lane), line.place, line.source.call, writes,
                      access.strength},
            .buffer = access.buffer,
            .offset = access.offsets[lane],
            .element_bytes = access.element_bytes,
            .is_harmless = is_harmless};
  add_circumstances(race, earlier, access.at);
  // To compact in place, CUB says that a tile has been read with a flag and no fence. NVIDIA may
  // rely on what its own hardware does.
  if (race.signal && !earlier_writes && earlier_line.source.is_in_library &&
      line.source.is_in_library)
    return;
  if (flaw == Flaw::readers_fence) return unfenced_reads_.push_back(race);
  has_error_ |= !is_harmless;
  log_.add(describe_race(log_.kernel(), race));
}

}  // namespace warpwise::checks
