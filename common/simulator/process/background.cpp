#include "simulator/process/background.hpp"

#include <chrono>
#include <cstdlib>
#include <thread>
#include <utility>

#include "simulator/device/system.hpp"
#include "simulator/process/process.hpp"

namespace warpwise::process {
namespace {

bool has_background_thread = false, is_exiting = false;

void work_in_background() {
  constexpr std::chrono::microseconds kRest{100};
  Process& process = Process::get();
  while (true) {
    std::this_thread::sleep_for(kRest);
    const std::lock_guard lock(process.mutex);
    if (!is_exiting) advance_backlog();
    has_background_thread = !is_exiting && process.system().timeline.has_backlog();
    if (!has_background_thread) return;
  }
}

// The thread must not run beside the destructors of static objects.
void stop_background_work() {
  const std::lock_guard lock(Process::get().mutex);
  is_exiting = true;
}

}  // namespace

void work_off_backlog_in_background() {
  [[maybe_unused]] static const int kRegistered = std::atexit(stop_background_work);
  if (!std::exchange(has_background_thread, true)) std::thread(work_in_background).detach();
}

void advance_backlog() {
  Process& process = Process::get();
  if (!process.system().timeline.has_backlog()) return;
  const auto error_name = [](device::Error error) {
    return Process::get().describe_error(error, true);
  };
  device::Call call(process.system(), process.thread(), {"queued work", error_name});
  device::perform_on_host(call, [](device::Call& same) { same.system.timeline.advance_backlog(); });
}

}  // namespace warpwise::process
