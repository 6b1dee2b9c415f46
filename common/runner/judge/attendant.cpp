#include "runner/judge/attendant.hpp"

#include <fmt/format.h>

#include <csignal>

#include "report/progress.hpp"
#include "runner/system/descendants.hpp"
#include "runner/system/machine_memory.hpp"
#include "runner/system/text.hpp"

namespace warpwise::runner {

void Attendant::note(std::string_view line) {
  if (line.starts_with(report::kProgressPrefix)) {
    running_ = trim(line.substr(report::kProgressPrefix.size()));
  } else if (line.starts_with(R"({"launch")")) {
    ++kernels_;
    running_.clear();
  }
}

Stop Attendant::excess() {
  show_progress();
  if (HoldCtrlC::was_pressed()) pass_on_ctrl_c();
  if (!asked_to_end_) check_memory();
  // A program that handles the signal itself may go on growing.
  if (memory_finding_ && has_had_time_to_end()) send(SIGKILL);
  return memory_finding_ ? Stop::memory : Stop::none;
}

void Attendant::send(int signal) {
  if (!asked_to_end_) asked_to_end_ = Clock::now();
  signal_descendants(signal);
}

// A shell or a test runner dies at once, while the program under it is still saying where it was.
bool Attendant::awaits_others() {
  if (!asked_to_end_ && HoldCtrlC::was_pressed()) asked_to_end_ = Clock::now();
  return asked_to_end_ && !has_had_time_to_end() && !descendants().empty();
}

bool Attendant::has_had_time_to_end() const {
  return asked_to_end_ && Clock::now() - *asked_to_end_ > std::chrono::seconds(3);
}

void Attendant::show_progress() {
  const auto seconds = std::chrono::floor<std::chrono::seconds>(Clock::now() - started_).count();
  if (seconds < 2) return;
  status_.show(fmt::format(" {} s, {} kernel{} finished{}{} ", seconds, kernels_,
                           kernels_ == 1 ? "" : "s", running_.empty() ? "" : ", now in ",
                           running_));
}

// A terminal sends the signal to the program too, but `kill` does not.
void Attendant::pass_on_ctrl_c() {
  if (!asked_to_end_) asked_to_end_ = Clock::now();
  if (has_had_time_to_end()) return send(SIGKILL);
  if (Clock::now() - *asked_to_end_ > std::chrono::milliseconds(500) &&
      !std::exchange(has_passed_on_ctrl_c_, true)) {
    send(SIGINT);
  }
}

void Attendant::check_memory() {
  // If the program has less, the shortage is another's doing.
  constexpr std::size_t kLeastToBlame = 128 * kMebibyte;
  const bool is_full = memory_is_nearly_full();
  if (!is_full && memory_bytes_ == 0) return;
  std::size_t used = 0;
  for (const Descendant& descendant : descendants()) used += descendant.resident_bytes;
  const bool is_over_limit = memory_bytes_ != 0 && used > memory_bytes_;
  if (!is_over_limit && !(is_full && used > kLeastToBlame)) return;
  memory_finding_ = {
      .kind = "unsupported",
      .message = fmt::format(
          "The program was stopped when it had {} MiB of memory, because {}.\nDevice memory is "
          "this "
          "machine's memory here, and the checks need several times as much again. Use a smaller "
          "input, or --no-checks.",
          used / kMebibyte,
          is_over_limit ? "--host-memory allows no more" : "this machine has hardly any left")};
}

}  // namespace warpwise::runner
