#include "simulator/machine/execution/grid.hpp"

#include <memory>
#include <new>

#include "simulator/machine/ahead/lookahead.hpp"
#include "simulator/machine/execution/block.hpp"
#include "simulator/machine/memory/addresses.hpp"

namespace warpwise::machine {

Environment::Environment(bool tracks_definedness)
    : memory(tracks_definedness), lookahead(std::make_unique<Lookahead>(*this)) {}

Environment::~Environment() = default;

Grid::Grid(Environment& shared_environment, const Launch& running_launch,
           events::Audience& listeners, Patterns& known_patterns)
    : environment(shared_environment),
      launch(running_launch),
      audience(listeners),
      patterns(known_patterns),
      tracks_definedness(environment.memory.tracks_writes()),
      announces_repeats(audience.wants_every_access()),
      environment_(shared_environment),
      parameter_bytes_(launch.parameters),
      origins_(1) {
  parameter_bytes_.resize(launch.kernel->parameter_bytes);
  parameter_buffer = {.kind = events::BufferKind::local, .size = parameter_bytes_.size()};
  parameters = {.buffer = &parameter_buffer,
                .base = kLocalWindows.base(0),
                .size = parameter_bytes_.size(),
                .data = parameter_bytes_.data()};
  dynamic_shared = {.kind = events::BufferKind::dynamic_shared,
                    .address = kSharedWindows.base(kDynamicSharedWindow),
                    .size = launch.dynamic_shared_bytes};
}

u32 Grid::remember(const events::Origin& origin) {
  const auto [known, is_new] = origin_numbers_.try_emplace(
      {origin.place, origin.buffer, origin.may_be_padding}, static_cast<u32>(origins_.size()));
  if (is_new) origins_.emplace_back();
  origins_[known->second] = origin;
  return known->second;
}

void Grid::finish_block() {
  at_last_finish_ = at_last_renewal_ = steps();
  loop_watch.forget();
}

void Grid::start_ahead(Journal& kept) {
  journal = &kept;
  instructions = thread_instructions = longest_warp_instructions = charged_ = 0;
  finish_block();
}

void Grid::add_work_of(const Grid& ahead) {
  instructions += ahead.instructions;
  thread_instructions += ahead.thread_instructions;
  longest_warp_instructions = std::max(longest_warp_instructions, ahead.longest_warp_instructions);
  charged_ += ahead.charged_;
  finish_block();
}

void Grid::run() {
  constexpr u64 kInstructionsPerPulse = 1 << 14;
  const u64 count = launch.start.grid.count();
  std::vector<std::unique_ptr<Block>> slots;
  std::vector<Block*> resident, idle;
  u64 next = 0, next_pulse = 0;
  for (std::size_t turn = 0; next < count || !resident.empty();) {
    if (resident.empty() && environment.sharing.threads > 1) {
      next = environment.lookahead->advance(*this, next);
      if (next == count) break;
    }
    if (resident.empty() || (next < count && resident.size() < launch.resident_blocks &&
                             resident.back()->is_polling())) {
      if (idle.empty()) {
        slots.push_back(std::make_unique<Block>(*this, static_cast<int>(slots.size())));
        idle.push_back(slots.back().get());
      }
      turn = resident.size();
      resident.push_back(idle.back());
      idle.pop_back();
      resident.back()->start(launch.block_at(next++));
    }
    turn %= resident.size();
    if (resident[turn]->run()) {
      finish_block();
      idle.push_back(resident[turn]);
      resident.erase(resident.begin() + static_cast<std::ptrdiff_t>(turn));
    } else {
      ++turn;
    }
    if (instructions < next_pulse) continue;
    next_pulse = instructions + kInstructionsPerPulse;
    environment.pulse(next - resident.size());
  }
}

Outcome run(Environment& environment, const Launch& launch) {
  Outcome outcome;
  environment.patterns.forget_if_full();
  Grid grid(environment, launch, environment.audience, environment.patterns);
  const auto end_kernel = [&] {
    environment.running = nullptr;
    environment.audience.announce(&events::Listener::on_kernel_end, grid.instructions);
    environment.lookahead->end_launch(grid);
  };
  environment.lookahead->start_launch(launch);
  environment.audience.announce(&events::Listener::on_kernel_start, launch.start);
  try {
    grid.run();
  } catch (const KernelStopped& stopped) {
    outcome.ending = stopped.ending;
  } catch (const std::bad_alloc&) {
    end_kernel();  // The listeners give back their memory, and pass on what they have found.
    throw;
  }
  environment.cycles += grid.instructions;
  outcome.warp_instructions = grid.instructions;
  outcome.thread_instructions = grid.thread_instructions;
  outcome.longest_warp_instructions = grid.longest_warp_instructions;
  end_kernel();
  return outcome;
}

}  // namespace warpwise::machine
