/// @file
/// A vector clock over the threads of a grid.
#pragma once

#include <cstdint>
#include <memory>

#include "simulator/events/events.hpp"

namespace warpwise::checks {

/// For each thread, a time before which its accesses are included. It is a tree of aligned ranges
/// of threads, so a whole block or warp is one node. Copies share their nodes, and adding one clock
/// to another visits only the nodes in which they differ.
class ThreadTimes {
 public:
  ThreadTimes() = default;
  /// The 2^`bits` threads from `first`, which is a multiple of their number.
  ThreadTimes(std::uint64_t first, int bits, std::uint64_t time);
  /// Some lanes of the warp that starts with the thread `first`.
  static ThreadTimes of_lanes(std::uint64_t first, events::LaneMask lanes, std::uint64_t time);

  bool is_empty() const { return !root_; }
  bool includes(std::uint64_t thread, std::uint64_t time) const;
  void add(const ThreadTimes& other) {
    if (other.root_ && other.root_ != root_) root_ = join(root_, other.root_);
  }

 private:
  struct Node;
  using Tree = std::shared_ptr<const Node>;

  static Tree join(const Tree& a, const Tree& b);
  static Tree join_halves(const Tree& a, const Tree& b);

  Tree root_;
};

}  // namespace warpwise::checks
