// Threads that miss a barrier.
#include <fmt/format.h>

#include "simulator/checks/checks.hpp"
#include "simulator/wording/wording.hpp"

namespace warpwise::checks {
namespace {

class BarrierCheck : public events::Listener {
 public:
  explicit BarrierCheck(FindingLog& log) : log_(log) {}

  void on_barrier(const events::Barrier& barrier) override {
    if (barrier.expected != 0) check_count(barrier);
    if (!barrier.other_barrier && barrier.exited == 0) return;
    if (!log_.is_first("barrier", barrier.at.place, barrier.other_barrier)) return;
    const events::KernelStart& kernel = log_.kernel();
    const std::string block =
        fmt::format("In kernel `{}`, block {}", kernel.kernel,
                    wording::coordinates(kernel.grid.at(barrier.at.block), kernel.grid));
    Draft draft{.kind = "barrier-divergence", .places = {barrier.at.place, barrier.other_barrier}};
    if (barrier.other_barrier) {
      // Whole warps at different barriers happen to work; CUDA promises nothing for either.
      if (!barrier.splits_a_warp) draft.severity = report::Severity::warning;
      draft.message = fmt::format(
          "{} has some threads at this barrier and others at the one at {}.\nAll threads of a "
          "block must reach the same __syncthreads(). Move it out of the branch or loop that they "
          "take differently.",
          block, wording::line_name(barrier.other_barrier, barrier.at.place));
    } else {
      draft.severity = report::Severity::warning;
      draft.message = fmt::format(
          "{} reaches this barrier with {} of its {} threads: thread {} and any others have "
          "already "
          "finished.\nThe GPU does not wait for them, and whatever they should have written is "
          "missing. Keep __syncthreads() outside bounds checks, and do not return before it.",
          block, barrier.arrived, kernel.block.count(),
          wording::coordinates(kernel.block.at(barrier.first_exited), kernel.block));
    }
    log_.add(std::move(draft));
  }

 private:
  void check_count(const events::Barrier& barrier) {
    const events::KernelStart& kernel = log_.kernel();
    const bool fits = barrier.expected < kernel.block.count() + events::kWarpSize;
    if (fits && barrier.expected % events::kWarpSize == 0) return;
    if (!log_.is_first("barrier count", barrier.at.place)) return;
    log_.add({.kind = "barrier-divergence",
              .message = fmt::format(
                  "In kernel `{}`, this barrier waits for {} threads, in a block of {}.\nA barrier "
                  "counts whole warps, so its count must be a multiple of 32, and the block must "
                  "have that many warps. Give it 32 times the number of warps that reach it.",
                  kernel.kernel, barrier.expected, kernel.block.count()),
              .places = {barrier.at.place}});
  }

  FindingLog& log_;
};

WARPWISE_CHECK(BarrierCheck, Runs::with_checks);

}  // namespace
}  // namespace warpwise::checks
