#include "testing/child_process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <string_view>
#include <system_error>
#include <utility>

#include "report/records.hpp"

namespace warpwise::testing {
namespace {

// Each is also the number of the descriptor in the child.
enum Channel { kInput, kOutput, kErrors, kRecords, kChannels };

volatile std::sig_atomic_t alarm_has_rung = 0;

void require_call(bool succeeded, const std::string& what) {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), what);
}

class ChildPipe {
 public:
  ChildPipe() {
    std::array<int, 2> ends{};
    require_call(pipe(ends.data()) == 0, "pipe");
    // Above the child's numbers, so that no dup2 overwrites the source of a later one.
    reader = fcntl(ends[0], F_DUPFD_CLOEXEC, int{kChannels});
    writer = fcntl(ends[1], F_DUPFD_CLOEXEC, int{kChannels});
    for (int& end : ends) close_end(end);
  }
  ChildPipe(const ChildPipe&) = delete;
  ChildPipe& operator=(const ChildPipe&) = delete;
  ~ChildPipe() {
    close_end(reader);
    close_end(writer);
  }

  static void close_end(int& end) {
    if (end >= 0) close(std::exchange(end, -1));
  }

  int reader = -1;
  int writer = -1;
};

using ChildPipes = std::array<ChildPipe, kChannels>;

// While it lives, SIGALRM only sets alarm_has_rung.
class AlarmWatch {
 public:
  AlarmWatch() {
    alarm_has_rung = 0;
    struct sigaction action{};
    action.sa_handler = [](int) { alarm_has_rung = 1; };
    sigaction(SIGALRM, &action, &earlier_);
  }
  AlarmWatch(const AlarmWatch&) = delete;
  AlarmWatch& operator=(const AlarmWatch&) = delete;
  ~AlarmWatch() { sigaction(SIGALRM, &earlier_, nullptr); }

 private:
  struct sigaction earlier_{};
};

std::vector<std::string> environment_with(const std::map<std::string, std::string>& settings) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    if (!settings.contains(text.substr(0, text.find('=')))) entries.push_back(text);
  }
  for (const auto& [name, value] : settings) entries.emplace_back(name + '=').append(value);
  return entries;
}

std::vector<char*> c_strings(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  for (std::size_t i = 0; i < strings.size(); ++i) pointers[i] = strings[i].data();
  return pointers;
}

pid_t start_child(std::vector<std::string> arguments, std::vector<std::string> environment,
                  ChildPipes& pipes) {
  constexpr int kCannotExecute = 127;
  require_call(access(arguments[0].c_str(), X_OK) == 0, arguments[0]);
  // With a GPU this process has threads, so the forked one must not allocate.
  const std::vector<char*> argv = c_strings(arguments);
  const std::vector<char*> envp = c_strings(environment);
  const pid_t child = fork();
  require_call(child >= 0, "fork");
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(pipes[kInput].reader, kInput);
    for (const Channel channel : {kOutput, kErrors, kRecords}) dup2(pipes[channel].writer, channel);
    execve(argv[0], argv.data(), envp.data());
    _exit(kCannotExecute);
  }
  // The input's reader stays open here, so a child that stops reading causes no SIGPIPE.
  for (const Channel channel : {kOutput, kErrors, kRecords})
    ChildPipe::close_end(pipes[channel].writer);
  fcntl(pipes[kInput].writer, F_SETFL, O_NONBLOCK);
  return child;
}

// Moves what is ready through the pipes. False if nothing was ready in time.
bool exchange(ChildPipes& pipes, std::string_view& input, EndedChild& ended, int milliseconds) {
  if (input.empty()) ChildPipe::close_end(pipes[kInput].writer);
  std::array<pollfd, kChannels> waiting{{{pipes[kInput].writer, POLLOUT, 0}}};
  for (const Channel channel : {kOutput, kErrors, kRecords})
    waiting[channel] = {pipes[channel].reader, POLLIN, 0};
  if (poll(waiting.data(), waiting.size(), milliseconds) <= 0) return false;

  if (waiting[kInput].revents != 0) {
    const ssize_t count = write(pipes[kInput].writer, input.data(), input.size());
    if (count > 0) input.remove_prefix(count);
  }
  for (const auto& [channel, text] :
       {std::pair{kOutput, &ended.output}, {kErrors, &ended.errors}, {kRecords, &ended.records}}) {
    if (waiting[channel].revents == 0) continue;
    std::array<char, 1 << 16> buffer;
    const ssize_t count = read(pipes[channel].reader, buffer.data(), buffer.size());
    if (count == 0) ChildPipe::close_end(pipes[channel].reader);
    if (count > 0) text->append(buffer.data(), count);
  }
  ended.printed_too_much = ended.output.size() + ended.errors.size() > kMostPrintedBytes;
  return true;
}

}  // namespace

EndedChild run_child(std::vector<std::string> arguments,
                     std::map<std::string, std::string> settings, const std::string& input) {
  settings[report::kDescriptorVariable] = std::to_string(kRecords);
  ChildPipes pipes;
  const AlarmWatch watch;
  const pid_t child = start_child(std::move(arguments), environment_with(settings), pipes);

  EndedChild ended;
  std::string_view unread = input;
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    // A child that has closed its output is about to end.
    exchange(pipes, unread, ended, pipes[kOutput].reader < 0 ? 1 : 50);
    if (ended.printed_too_much) kill(child, SIGKILL);
    if (alarm_has_rung != 0 && !std::exchange(ended.was_alarmed, true)) kill(child, SIGALRM);
  }
  // Bounded, because something that the child left behind may still be writing.
  for (int round = 0; round < 64 && exchange(pipes, unread, ended, 0);) ++round;
  ended.was_alarmed |= alarm_has_rung != 0;
  ended.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  ended.exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
  return ended;
}

}  // namespace warpwise::testing
