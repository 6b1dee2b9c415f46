#include "runner/system/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>

#include "report/records.hpp"
#include "runner/system/interruption.hpp"

namespace warpwise::runner {
namespace {

constexpr int kRecordDescriptor = 3;
constexpr std::size_t kKeptOutputBytes = kMebibyte;
constexpr std::size_t kLongestRecordBytes = 256 * kMebibyte;
constexpr int kPollMilliseconds = 20;
constexpr double kSecondsForLastWords = 10;

double seconds_now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

class Supervisor {
 public:
  Supervisor(Invocation invocation, const Limits& limits, const RecordHandler& on_record,
             Meter* meter)
      : limits_(limits), on_record_(on_record), meter_(meter) {
    std::vector<std::pair<int, int>> redirections;
    if (invocation.streams == Streams::captured) {
      redirections = {{pipes_[kOutput].writer.get(), STDOUT_FILENO},
                      {pipes_[kErrors].writer.get(), STDERR_FILENO}};
    }
    if (on_record_ && invocation.descendants_report) {
      named_writer_ = std::move(pipes_[kRecords].writer);
      invocation.environment.unset_starting_with(report::kDescriptorVariable);
      invocation.environment.set(report::kPipeVariable,
                                 fmt::format("/proc/{}/fd/{}", getpid(), named_writer_.get()));
    } else if (on_record_) {
      redirections.emplace_back(pipes_[kRecords].writer.get(), kRecordDescriptor);
      invocation.environment.set(report::kDescriptorVariable, std::to_string(kRecordDescriptor));
    }
    const Pipe input;
    if (!invocation.input.empty() &&
        write(input.writer.get(), invocation.input.data(), invocation.input.size()) > 0) {
      redirections.emplace_back(input.reader.get(), STDIN_FILENO);
    }
    child_.emplace(invocation, redirections);
    for (Pipe& pipe : pipes_) pipe.writer = Descriptor();
  }

  ProcessResult finish() {
    // A program ends just after its pipes have closed, and nothing wakes us for that.
    for (int wait = 1; !child_->poll_status() || (meter_ && meter_->awaits_others());) {
      wait = read_pipes(wait) ? 1 : std::min(2 * wait, kPollMilliseconds);
      if (seconds_now() - last_look_ < kPollMilliseconds / 1000.0) continue;
      last_look_ = seconds_now();
      throw_if_interrupted();
      enforce_limits();
    }
    const int status = *child_->poll_status();
    // Bounded, because something that the program left behind may still be writing.
    for (int round = 0; round < 64 && read_pipes(0);) ++round;
    throw_if_interrupted();
    result_.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    result_.exit_status = result_.signal ? 128 + result_.signal : WEXITSTATUS(status);
    return result_;
  }

 private:
  enum Stream { kOutput, kErrors, kRecords, kStreams };

  // False if no pipe had anything.
  bool read_pipes(int milliseconds) {
    std::array<pollfd, kStreams> waiting{};
    for (int i = 0; i < kStreams; ++i) waiting[i] = {pipes_[i].reader.get(), POLLIN, 0};
    if (poll(waiting.data(), waiting.size(), milliseconds) <= 0) return false;
    for (int i = 0; i < kStreams; ++i) {
      if (!waiting[i].revents) continue;
      std::array<char, 1 << 16> buffer;
      const ssize_t count = read(waiting[i].fd, buffer.data(), buffer.size());
      if (count == 0) pipes_[i].reader = Descriptor();
      if (count <= 0) continue;
      const std::string_view text(buffer.data(), count);
      if (i == kRecords) take_records(text);
      if (i != kRecords) take_output(text, i == kOutput ? result_.output : result_.errors);
    }
    return true;
  }

  void take_output(std::string_view text, std::string& kept) {
    output_bytes_ += text.size();
    kept += text.substr(0, kKeptOutputBytes - kept.size());
  }

  void take_records(std::string_view text) {
    for (auto end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
      partial_record_ += text.substr(0, end + 1);
      text.remove_prefix(end + 1);
      const Next next = result_.stop == Stop::requested ? Next::go_on : on_record_(partial_record_);
      partial_record_.clear();
      if (next == Next::stop) stop(Stop::requested, SIGKILL);
      if (next == Next::restart_clocks) {
        wall_start_ = seconds_now();
        cpu_start_ = child_->usage(limits_.counts_children).cpu_seconds;
      }
    }
    const bool wanted = !meter_ || result_.stop != Stop::output;
    if (wanted && partial_record_.size() < kLongestRecordBytes) partial_record_ += text;
  }

  void enforce_limits() {
    const auto over = [](auto used, auto limit) { return limit > 0 && used > limit; };
    const Stop excess = meter_ ? meter_->excess() : Stop::none;
    const std::size_t held_back = meter_ ? partial_record_.size() : 0;
    const auto [cpu_seconds, resident] = child_->usage(limits_.counts_children);
    if (result_.stop != Stop::none) {
      if (seconds_now() - stopped_at_ > kSecondsForLastWords) send(SIGKILL);
    } else if (excess != Stop::none) {
      stop(excess, SIGALRM);
    } else if (over(resident, limits_.memory_bytes)) {
      stop(Stop::memory, SIGALRM);
    } else if (over(output_bytes_ + held_back, limits_.output_bytes)) {
      stop(Stop::output, SIGALRM);
    } else if (over(cpu_seconds - cpu_start_, limits_.cpu_seconds)) {
      stop(Stop::cpu_time, SIGALRM);
    } else if (over(seconds_now() - wall_start_, limits_.wall_seconds)) {
      stop(Stop::wall_time, SIGALRM);
    }
    if (over(resident, 2 * limits_.memory_bytes)) child_->send(SIGKILL);
  }

  void stop(Stop reason, int signal) {
    if (result_.stop != Stop::none) return;
    result_.stop = reason;
    stopped_at_ = seconds_now();
    send(signal);
  }

  void send(int signal) { meter_ ? meter_->send(signal) : child_->send(signal); }

  const Limits& limits_;
  const RecordHandler& on_record_;
  Meter* meter_;
  std::array<Pipe, kStreams> pipes_;
  Descriptor named_writer_;
  std::optional<Child> child_;
  ProcessResult result_;
  std::string partial_record_;
  std::size_t output_bytes_ = 0;
  double wall_start_ = seconds_now();
  double cpu_start_ = 0;
  double last_look_ = 0;
  double stopped_at_ = 0;
};

}  // namespace

int usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

ProcessResult run_process(Invocation invocation, const Limits& limits,
                          const RecordHandler& on_record, Meter* meter) {
  throw_if_interrupted();
  return Supervisor(std::move(invocation), limits, on_record, meter).finish();
}

}  // namespace warpwise::runner
