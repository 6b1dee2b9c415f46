#include "grader/confinement/process_family.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>

namespace warpwise::grader {
namespace {

constexpr int kStranger = -1;
constexpr std::size_t kMostFiles = 2000;
// A folder that may be as large as a whole class's download may hold more files.
constexpr std::size_t kBytesForAnotherFile = kMebibyte / 4;
constexpr std::size_t kBlockBytes = 512;
// If the grader itself was held up, the program need not have slept all that time.
constexpr double kLongestNapSeconds = 0.05;

struct ProcessState {
  bool wants_to_run = false;
  pid_t parent = 0;
  double seconds = 0;  // With the children that it has waited for.
  int threads = 0;
  std::size_t resident_bytes = 0;
};

// The fields are numbered as in proc_pid_stat(5).
std::optional<ProcessState> state_in(const std::string& folder) {
  const std::string text = try_read_file(folder + "/stat").value_or("");
  const std::size_t name_end = text.rfind(") ");
  if (name_end == std::string::npos) return std::nullopt;
  ProcessState state{.wants_to_run = text[name_end + 2] == 'R' || text[name_end + 2] == 'D'};
  char* next = const_cast<char*>(text.c_str()) + name_end + 3;
  for (int field = 4; field <= 24; ++field) {
    const double value = std::strtod(next, &next);
    if (field == 4) state.parent = static_cast<pid_t>(value);
    if (field >= 14 && field <= 17) state.seconds += value / sysconf(_SC_CLK_TCK);
    if (field == 20) state.threads = static_cast<int>(value);
    if (field == 24) state.resident_bytes = static_cast<std::size_t>(value) * getpagesize();
  }
  return state;
}

std::string folder_of(pid_t process) { return "/proc/" + std::to_string(process); }

// Files without a name take room that shows neither as resident nor in the folder.
std::size_t nameless_bytes(const std::string& folder) {
  std::size_t bytes = 0;
  for (const int descriptor : numbers_in(folder + "/fd")) {
    struct stat file{};
    if (stat(fmt::format("{}/fd/{}", folder, descriptor).c_str(), &file) == 0 &&
        file.st_nlink == 0) {
      bytes += file.st_blocks * kBlockBytes;
    }
  }
  return bytes;
}

std::optional<ProcessState> full_state_of(pid_t process) {
  const std::string folder = folder_of(process);
  std::optional<ProcessState> state = state_in(folder);
  if (!state) return state;
  // The first thread may sleep, or have ended, while others work.
  for (const int thread : state->threads > 1 ? numbers_in(folder + "/task") : std::vector<int>()) {
    const auto own = state_in(fmt::format("{}/task/{}", folder, thread)).value_or(ProcessState());
    state->wants_to_run |= own.wants_to_run;
    state->resident_bytes = std::max(state->resident_bytes, own.resident_bytes);
  }
  state->resident_bytes += nameless_bytes(folder);
  return state;
}

}  // namespace

bool fits_on_disk(const fs::path& folder, std::size_t most_bytes) {
  std::size_t bytes = 0;
  std::size_t files = 0;
  const std::size_t most_files = std::max(kMostFiles, most_bytes / kBytesForAnotherFile);
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    struct stat file{};
    if (lstat(entry->path().c_str(), &file) == 0) bytes += file.st_blocks * kBlockBytes;
    if (bytes > most_bytes || ++files > most_files) return false;
  }
  return !error || error == std::errc::no_such_file_or_directory;
}

ProcessFamily::ProcessFamily(const Limits& limits, fs::path folder, int depth)
    : limits_(limits), folder_(std::move(folder)), program_depth_(depth) {}

ProcessFamily::~ProcessFamily() {
  // Orphans become our children, so none is left once there is nothing to wait for.
  for (int round = 0; round < 1000; ++round) {
    pid_t ended = 0;
    while ((ended = waitpid(-1, nullptr, WNOHANG)) > 0) continue;
    if (ended < 0) return;
    ProcessFamily::send(SIGKILL);
    usleep(2000);
  }
}

int ProcessFamily::depth_of(pid_t process) {
  if (process == getpid()) return 0;
  if (process == 0) return kStranger;
  if (const auto known = depths_.find(process); known != depths_.end()) return known->second;
  const auto state = state_in(folder_of(process));
  if (!state) return kStranger;
  const int above = depth_of(state->parent);
  // If the parent has just ended, the next look finds the one that adopts the process.
  if (above == kStranger && state->parent != 0 && !depths_.contains(state->parent)) return above;
  return depths_[process] = above == kStranger ? kStranger : above + 1;
}

std::vector<pid_t> ProcessFamily::members() {
  std::vector<pid_t> all = numbers_in("/proc");
  std::sort(all.begin(), all.end());
  std::erase_if(depths_, [&](const auto& entry) {
    return !std::binary_search(all.begin(), all.end(), entry.first);
  });
  std::erase_if(all, [&](pid_t process) { return depth_of(process) <= 0; });
  // Parents first: a child that is waited for meanwhile is then not counted twice.
  std::stable_sort(all.begin(), all.end(),
                   [&](pid_t a, pid_t b) { return depths_[a] < depths_[b]; });
  return all;
}

Stop ProcessFamily::excess() {
  ProcessState total;
  for (const pid_t process : members()) {
    const ProcessState state = full_state_of(process).value_or(ProcessState());
    total.wants_to_run |= state.wants_to_run;
    total.seconds += state.seconds;
    total.threads += state.threads;
    total.resident_bytes += state.resident_bytes;
  }
  const auto now = std::chrono::steady_clock::now();
  const std::chrono::duration<double> passed = now - std::exchange(last_look_, now);
  if (total.seconds > busy_seconds_) {
    usage_.seconds += total.seconds - std::exchange(busy_seconds_, total.seconds);
  } else if (!total.wants_to_run) {
    usage_.seconds += std::min(passed.count(), kLongestNapSeconds);
  }
  usage_.peak_bytes = std::max(usage_.peak_bytes, total.resident_bytes);

  Stop stop = Stop::none;
  if (usage_.seconds > limits_.cpu_seconds) stop = Stop::cpu_time;
  if (total.resident_bytes > limits_.memory_bytes) stop = Stop::memory;
  if (total.threads > limits_.processes) stop = Stop::processes;
  if (!fits_on_disk(folder_, limits_.disk_bytes)) stop = Stop::disk;
  // Otherwise the simulator gets a moment to say which line the program was on.
  if (stop == Stop::processes || stop == Stop::disk ||
      total.resident_bytes > limits_.memory_bytes + limits_.memory_bytes / 8 ||
      usage_.seconds > limits_.cpu_seconds + 2) {
    send(SIGKILL);
  }
  return stop;
}

void ProcessFamily::send(int signal) {
  for (const pid_t process : members()) {
    if (signal == SIGKILL || depths_[process] == program_depth_) kill(process, signal);
  }
}

}  // namespace warpwise::grader
