#include "runner/system/child.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>

#include "runner/system/error.hpp"

namespace warpwise::runner {
namespace {

// Above every number that a redirection asks for, so that no dup2 overwrites a later source.
constexpr int kFirstPipeDescriptor = 10;

std::vector<char*> as_c_strings(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

// Runs in the forked child. Returns only on failure, with errno set.
void become(const Invocation& invocation, const std::vector<std::pair<int, int>>& redirections) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (invocation.streams != Streams::interactive) {
    setpgid(0, 0);
    const rlimit no_core_file{};
    setrlimit(RLIMIT_CORE, &no_core_file);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  }
  for (const auto& [ours, theirs] : redirections) dup2(ours, theirs);
  if (!invocation.folder.empty() && chdir(invocation.folder.c_str()) != 0) return;
  std::vector<char*> variables = as_c_strings(invocation.environment.entries());
  if (invocation.is_on_its_own_path) environ = variables.data();
  execvpe(invocation.arguments[0].c_str(), as_c_strings(invocation.arguments).data(),
          variables.data());
}

double cpu_seconds_of(pid_t process, bool with_ended_children) {
  // After the name in parentheses come eleven fields, then the user's and the kernel's ticks, and
  // then the same for the children that the process has waited for.
  std::string text = try_read_file(fmt::format("/proc/{}/stat", process)).value_or("");
  std::size_t at = text.rfind(')');
  for (int field = 0; field < 12 && at != std::string::npos; ++field) at = text.find(' ', at + 1);
  if (at == std::string::npos) return 0;
  char* next = text.data() + at;
  double ticks = 0;
  for (int field = 0; field < (with_ended_children ? 4 : 2); ++field)
    ticks += std::strtod(next, &next);
  return ticks / static_cast<double>(sysconf(_SC_CLK_TCK));
}

std::size_t resident_bytes_of(pid_t process) {
  const std::string text = try_read_file(fmt::format("/proc/{}/statm", process)).value_or("");
  const std::size_t at = text.find(' ');
  if (at == std::string::npos) return 0;
  return std::strtoull(text.c_str() + at, nullptr, 10) * sysconf(_SC_PAGESIZE);
}

}  // namespace

Pipe::Pipe() {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) {
    throw CommandError(kExitNotJudged, fmt::format("cannot open a pipe: {}.", strerror(errno)));
  }
  reader = Descriptor(fcntl(Descriptor(ends[0]).get(), F_DUPFD_CLOEXEC, kFirstPipeDescriptor));
  writer = Descriptor(fcntl(Descriptor(ends[1]).get(), F_DUPFD_CLOEXEC, kFirstPipeDescriptor));
}

Child::Child(const Invocation& invocation, const std::vector<std::pair<int, int>>& redirections)
    : owns_group_(invocation.streams != Streams::interactive) {
  // Orphaned grandchildren become ours, so that the destructor can wait for them.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  std::fflush(nullptr);
  Pipe failure;
  pid_ = fork();
  if (pid_ == 0) {
    become(invocation, redirections);
    const int reason = errno;
    _exit(write(failure.writer.get(), &reason, sizeof reason) > 0 ? 127 : 126);
  }
  int reason = errno;
  failure.writer = Descriptor();
  if (pid_ < 0 || read(failure.reader.get(), &reason, sizeof reason) > 0) {
    if (pid_ > 0) waitpid(pid_, nullptr, 0);
    throw CommandError(kExitNotJudged,
                       fmt::format("cannot start {}: {}. ./course doctor examines the toolchain.",
                                   invocation.arguments[0], std::strerror(reason)));
  }
}

// SIGTERM comes first because a build tool must stop its compilers and remove their outputs.
Child::~Child() {
  for (const int signal : {SIGTERM, SIGKILL}) {
    if (owns_group_) kill(-pid_, signal);
    if (!owns_group_) send(signal);
    if (await_end()) return;
  }
}

bool Child::await_end() {
  for (int attempt = 0; attempt < 400; ++attempt) {
    if (poll_status() && (!owns_group_ || waitpid(-pid_, nullptr, WNOHANG) < 0)) return true;
    usleep(5000);
  }
  return false;
}

std::optional<int> Child::poll_status() {
  int status = 0;
  if (!status_ && waitpid(pid_, &status, WNOHANG) == pid_) status_ = status;
  return status_;
}

void Child::send(int signal) const {
  if (!status_) kill(pid_, signal);
}

Child::Usage Child::usage(bool with_children) const {
  // The program comes first: a child that it waits for meanwhile is then not counted twice.
  Usage used{cpu_seconds_of(pid_, with_children), resident_bytes_of(pid_)};
  if (!with_children || !owns_group_) return used;
  for (const pid_t process : numbers_in("/proc")) {
    if (process == pid_ || getpgid(process) != pid_) continue;
    used.cpu_seconds += cpu_seconds_of(process, true);
    used.resident_bytes += resident_bytes_of(process);
  }
  return used;
}

}  // namespace warpwise::runner
