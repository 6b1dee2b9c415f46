#include "simulator/process/attendance.hpp"

#include <fmt/format.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "report/progress.hpp"
#include "simulator/device/system.hpp"
#include "simulator/process/host_places.hpp"
#include "simulator/process/process.hpp"

namespace warpwise::process {
namespace {

std::atomic<bool> is_interrupted = false;

bool is_attended() {
  static const bool kIsAttended = std::getenv(report::kAttendedVariable) != nullptr;
  return kIsAttended;
}

std::string describe_progress(const events::KernelStart& kernel, std::uint64_t finished_blocks) {
  return fmt::format("block {} of {} of `{}`", std::min(finished_blocks + 1, kernel.grid.count()),
                     kernel.grid.count(), kernel.kernel);
}

// In the middle of a call, the simulator's data may be half changed. The call then ends the
// program.
void on_interrupt(int /*signal*/) {
  is_interrupted = true;
  if (!Process::get().is_in_call()) end_if_interrupted();
}

}  // namespace

void send_progress(const events::KernelStart& kernel, std::uint64_t finished_blocks) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds kInterval{200};
  static Clock::time_point last = Clock::now();
  if (!is_attended() || Clock::now() - last < kInterval) return;
  last = Clock::now();
  report::append_line(
      fmt::format("{}{}\n", report::kProgressPrefix, describe_progress(kernel, finished_blocks)));
}

void answer_interrupts() {
  struct sigaction action{};
  sigaction(SIGINT, nullptr, &action);
  if (is_attended() && action.sa_handler == SIG_DFL) std::signal(SIGINT, on_interrupt);
}

void end_if_interrupted(const events::KernelStart* kernel, std::uint64_t finished_blocks) {
  if (!is_interrupted) return;
  std::signal(SIGINT, SIG_IGN);
  Process& process = Process::get();
  // If another thread has begun a call, that thread comes here too.
  const std::unique_lock lock(process.mutex, std::try_to_lock);
  if (!lock) return;
  std::fflush(stdout);
  if (device::System* system = process.started_system()) {
    system->log.flush();
    system->log.add(
        {.kind = "interrupted",
         .severity = report::Severity::warning,
         .message = fmt::format(
             "The program was interrupted {}.\nWhat it had not yet done was not checked.",
             kernel ? "in " + describe_progress(*kernel, finished_blocks) : "on the host"),
         .places = {system->environment.running, host_place()}});
    system->log.flush();
  }
  std::signal(SIGINT, SIG_DFL);
  std::raise(SIGINT);
}

}  // namespace warpwise::process
