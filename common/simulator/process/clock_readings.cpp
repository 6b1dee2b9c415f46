#include "simulator/process/clock_readings.hpp"

#include <execinfo.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <utility>

#include "simulator/process/host_places.hpp"

namespace warpwise::process {
namespace {

// So the traces cost no more than a few calls of CUDA, however often a clock is read.
constexpr std::uint64_t kMostReadingsTraced = 16;

struct ReadingStack {
  std::array<void*, 32> frames{};
  int depth = 0;

  void trace() { depth = backtrace(frames.data(), static_cast<int>(frames.size())); }
  const events::Place* place() const {
    return depth == 0 ? nullptr : place_of_stack({frames.begin(), frames.begin() + depth});
  }
};

constinit std::atomic<pthread_t> first_thread{};
// Only that thread uses these.
constinit bool watches_clocks = false;
constinit std::uint64_t readings = 0;
constinit ReadingStack first_reading, last_reading;

bool is_first_thread() {
  return pthread_equal(first_thread.load(std::memory_order_relaxed), pthread_self()) != 0;
}

}  // namespace

void watch_clocks(bool is_wanted) {
  thread_local const bool is_first = syscall(SYS_gettid) == getpid();
  if (!is_first) return;
  if (!is_first_thread()) {
    ReadingStack().trace();  // The first backtrace loads a library.
    first_thread = pthread_self();
  }
  watches_clocks = is_wanted;
}

void note_clock_reading() {
  if (!is_first_thread() || !watches_clocks) return;
  last_reading.depth = 0;
  if (++readings > kMostReadingsTraced) return;
  watches_clocks = false;
  (readings == 1 ? first_reading : last_reading).trace();
  watches_clocks = true;
}

device::ClockReadings take_clock_readings() {
  if (!is_first_thread() || readings == 0) return {};
  const std::uint64_t count = std::exchange(readings, 0);
  const events::Place* first = first_reading.place();
  return {count, first, count == 1 ? first : last_reading.place()};
}

}  // namespace warpwise::process
