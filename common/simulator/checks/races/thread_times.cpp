#include "simulator/checks/races/thread_times.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace warpwise::checks {

struct ThreadTimes::Node {
  using Halves = std::array<Tree, 2>;

  Node(std::uint64_t first_thread, int range_bits, std::uint64_t of_all, Halves parts = {})
      : first(first_thread),
        bits(range_bits),
        floor(of_all),
        latest(of_all),
        halves(std::move(parts)) {
    for (const Tree& half : halves) latest = std::max(latest, half ? half->latest : 0);
  }

  bool holds(std::uint64_t thread) const { return (thread ^ first) >> bits == 0; }
  bool encloses(const Node& other) const { return bits >= other.bits && holds(other.first); }
  bool outdates(const Node& other) const { return encloses(other) && floor >= other.latest; }
  std::size_t half_of(std::uint64_t thread) const { return thread >> (bits - 1) & 1; }

  std::uint64_t first;
  int bits;
  std::uint64_t floor;   // The time of every thread in the range is at least this.
  std::uint64_t latest;  // And at most this.
  Halves halves;         // Each lies somewhere in its half of the range.
  // The last join. After a grid-wide barrier, every block asks for the same ones.
  mutable std::weak_ptr<const Node> partner, joined;
};

ThreadTimes::ThreadTimes(std::uint64_t first, int bits, std::uint64_t time)
    : root_(time == 0 ? nullptr : std::make_shared<const Node>(first, bits, time)) {}

ThreadTimes ThreadTimes::of_lanes(std::uint64_t first, events::LaneMask lanes, std::uint64_t time) {
  ThreadTimes times;
  for (std::uint64_t rest = lanes; rest != 0;) {
    const int lane = std::countr_zero(rest);
    const auto run = static_cast<unsigned>(std::countr_one(rest >> lane));
    const int bits = std::countr_zero(std::bit_floor(run) | static_cast<unsigned>(lane));
    times.add({first + lane, bits, time});
    rest &= ~std::uint64_t{0} << (lane + (1 << bits));
  }
  return times;
}

bool ThreadTimes::includes(std::uint64_t thread, std::uint64_t time) const {
  const Node* node = root_.get();
  while (node && node->holds(thread) && time < node->latest) {
    if (time < node->floor) return true;
    node = node->halves[node->half_of(thread)].get();
  }
  return false;
}

ThreadTimes::Tree ThreadTimes::join(const Tree& a, const Tree& b) {
  if (!b || a == b) return a;
  if (!a || b->outdates(*a)) return b;
  if (a->outdates(*b)) return a;
  if (a->encloses(*b) || b->encloses(*a)) {
    const bool is_known = !a->partner.owner_before(b) && !b.owner_before(a->partner);
    if (Tree known = is_known ? a->joined.lock() : nullptr) return known;
    Tree joined = a->encloses(*b) ? join_halves(a, b) : join_halves(b, a);
    a->partner = b, a->joined = joined;
    return joined;
  }
  const int bits = 64 - std::countl_zero(a->first ^ b->first);
  return std::make_shared<const Node>(
      a->first >> bits << bits, bits, 0,
      a->first < b->first ? Node::Halves{a, b} : Node::Halves{b, a});
}

// The range of `a` encloses that of `b`.
ThreadTimes::Tree ThreadTimes::join_halves(const Tree& a, const Tree& b) {
  const bool same_range = a->bits == b->bits;
  const std::uint64_t floor = same_range ? std::max(a->floor, b->floor) : a->floor;
  Node::Halves halves = a->halves;
  for (std::size_t side = 0; side < halves.size(); ++side) {
    Tree& half = halves[side];
    if (same_range || a->half_of(b->first) == side)
      half = join(half, same_range ? b->halves[side] : b);
    if (half && half->latest <= floor) half = nullptr;
  }
  if (same_range && floor == b->floor && halves == b->halves) return b;
  if (floor == a->floor && halves == a->halves) return a;
  return std::make_shared<const Node>(a->first, a->bits, floor, std::move(halves));
}

}  // namespace warpwise::checks
