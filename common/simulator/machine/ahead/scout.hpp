/// @file
/// Runs consecutive blocks before their turn, on any thread, without changing global memory.
#pragma once

#include <functional>
#include <memory>

#include "simulator/machine/ahead/journal.hpp"
#include "simulator/machine/execution/block.hpp"

namespace warpwise::machine {

/// It lasts from launch to launch, because its listeners have tables for every instruction.
class Scout {
 public:
  explicit Scout(Environment& environment);

  /// Runs `count` blocks from the `first` to start. False if it met something that must happen in
  /// turn, or if `may_go_on`, which is given the steps so far, said no.
  bool run(const Launch& launch, u64 first, u64 count, const Journal::Storages& inputs,
           const std::function<bool(u64)>& may_go_on);
  /// What the latest run has kept. It stays as it is during the next run.
  Journal& journal() { return journals_[latest_]; }
  /// Makes the latest run count: its writes, its counters and its instructions.
  void hand_in(Grid& grid);
  void end_launch();

 private:
  Environment& environment_;
  events::Audience audience_;
  std::unique_ptr<events::Deputy> deputy_;
  Patterns patterns_;
  std::array<Journal, 2> journals_;
  std::size_t latest_ = 0;
  std::unique_ptr<Grid> grid_;
  std::unique_ptr<Block> block_;
};

}  // namespace warpwise::machine
