/// @file
/// Runs the blocks of a large kernel on all cores, with the result of running them in order.
#pragma once

#include <deque>
#include <unordered_map>

#include "simulator/machine/ahead/scout.hpp"

namespace warpwise::machine {

/// Works in rounds. In a round, each scout runs a few blocks while global memory stays as it is.
/// Then their writes are performed in the order of the blocks, up to the first scout that gave up
/// or that read what an earlier block should have written. Its blocks run again, in turn.
class Lookahead {
 public:
  explicit Lookahead(Environment& environment) : environment_(environment) {}

  void start_launch(const Launch& launch);
  /// Call when `finished` blocks have finished and none is running. Runs further blocks for as long
  /// as that pays, and returns how many have finished then.
  u64 advance(Grid& grid, u64 finished);
  void end_launch(const Grid& grid);

 private:
  /// A kernel that does not suit is tried ever less often.
  struct Patience {
    u64 steps_to_wait = 0;
    int failures = 0;
  };
  struct Round {
    u64 first = 0, end = 0, blocks_each = 0;

    std::size_t scouts() const { return (end - first + blocks_each - 1) / blocks_each; }
    u64 start_of(std::size_t scout) const { return std::min(first + scout * blocks_each, end); }
  };

  Round plan(u64 finished, u64 blocks) const;
  /// Each returns how many scouts, from the first, have done well.
  std::size_t run(Grid& grid, const Round& round);
  std::size_t validate(std::size_t scouts);
  void replay();
  void learn_inputs(const Journal& journal);
  /// Takes the length of a block from those that have finished since the last call.
  void measure(const Grid& grid, u64 finished);

  Environment& environment_;
  std::deque<Scout> scouts_;
  std::vector<const Journal*> unheard_;
  /// In the rounds since blocks last ran in turn: what they wrote, and what nobody needs to hear
  /// their loads of.
  Journal::Storages written_, inputs_;
  std::unordered_map<const Routine*, Patience> patience_;

  u64 next_try_ = 0;  // In steps of the launch.
  u64 measured_steps_ = 0, measured_blocks_ = 0, steps_per_block_ = 1;
};

}  // namespace warpwise::machine
