#include "simulator/machine/ahead/scout.hpp"

namespace warpwise::machine {

Scout::Scout(Environment& environment)
    : environment_(environment), deputy_(environment.make_deputy(audience_)) {}

bool Scout::run(const Launch& launch, u64 first, u64 count, const Journal::Storages& inputs,
                const std::function<bool(u64)>& may_go_on) try {
  if (!grid_) {
    grid_ = std::make_unique<Grid>(environment_, launch, audience_, patterns_);
    audience_.start_kernel(launch.start);
    audience_.is_ahead = true;
  }
  if (!block_) block_ = std::make_unique<Block>(*grid_, 0);
  latest_ ^= 1;
  journal().start(inputs);
  deputy_->start();
  grid_->start_ahead(journal());
  for (u64 position = first; position < first + count; ++position) {
    block_->start(launch.block_at(position));
    for (bool has_finished = false; !has_finished;) {
      has_finished = block_->run();
      // In turn, a block that polls lets the next one start.
      if ((!has_finished && block_->is_polling()) || !may_go_on(grid_->steps())) return false;
    }
    grid_->finish_block();
  }
  return true;
} catch (const events::OutOfTurn&) {
  return false;
} catch (const std::bad_alloc&) {
  return false;
}

void Scout::hand_in(Grid& grid) {
  journal().perform_writes();
  deputy_->hand_in();
  grid.add_work_of(*grid_);
}

void Scout::end_launch() {
  if (!grid_) return;
  audience_.is_ahead = false;
  deputy_->start();
  audience_.announce(&events::Listener::on_kernel_end, u64{0});
  block_.reset();
  grid_.reset();
  patterns_.forget_if_full();
}

}  // namespace warpwise::machine
