#include "grader/scoring/workers.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <optional>

#include "grader/scoring/progress_bar.hpp"
#include "runner/system/error.hpp"
#include "runner/system/interruption.hpp"

namespace warpwise::grader {
namespace {

class Crew {
 public:
  Crew() = default;
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  ~Crew() {
    for (const pid_t worker : workers_) kill(worker, SIGTERM);
    for (const pid_t worker : workers_) waitpid(worker, nullptr, 0);
  }

  void start(const std::function<void()>& job) {
    std::fflush(nullptr);
    const pid_t worker = fork();
    if (worker < 0) throw CommandError(kExitNotJudged, "cannot start another process.");
    if (worker > 0) return workers_.push_back(worker);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    setpgid(0, 0);  // Ctrl-C must not kill a compiler in a way that looks like the answer's fault.
    try {
      job();
    } catch (...) {
      _exit(1);
    }
    _exit(0);
  }

  /// The number that are still at work.
  std::size_t busy() {
    std::erase_if(workers_, [](pid_t worker) { return waitpid(worker, nullptr, WNOHANG) != 0; });
    return workers_.size();
  }

 private:
  std::vector<pid_t> workers_;
};

}  // namespace

void run_jobs(const std::vector<std::function<void()>>& jobs, int workers,
              const std::string& label) {
  if (jobs.empty()) return;
  ProgressBar bar(label, jobs.size());
  Crew crew;
  std::optional<std::size_t> shown;
  for (std::size_t started = 0; shown != jobs.size();) {
    throw_if_interrupted();
    const std::size_t busy = crew.busy();
    if (shown != started - busy) bar.show(*(shown = started - busy));
    if (started < jobs.size() && busy < static_cast<std::size_t>(workers)) {
      crew.start(jobs[started++]);
    } else {
      usleep(10'000);
    }
  }
}

}  // namespace warpwise::grader
