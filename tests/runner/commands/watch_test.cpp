#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "sandbox.hpp"

namespace warpwise::runner {
namespace {

// Only so that a broken test ends; nothing here depends on speed.
constexpr int kPatienceTicks = 3000;
constexpr int kTickMilliseconds = 100;

/// Runs `course watch` on a pseudo-terminal of its own, as a terminal window would.
class Watch : public Sandbox {
 protected:
  ~Watch() override {
    if (pid_ > 0) {
      kill(pid_, SIGTERM);
      await_exit();
    }
  }

  void start(bool no_color) {
    keyboard_ = Descriptor(posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC));
    ASSERT_TRUE(keyboard_ && grantpt(keyboard_.get()) == 0 && unlockpt(keyboard_.get()) == 0);
    const std::string device = ptsname(keyboard_.get());
    terminal_ = Descriptor(open(device.c_str(), O_RDWR | O_NOCTTY | O_CLOEXEC));
    pid_ = fork();
    ASSERT_GE(pid_, 0);
    if (pid_ > 0) return;
    setsid();
    const int terminal = open(device.c_str(), O_RDWR | O_CLOEXEC);
    for (int stream = 0; stream < 3; ++stream) dup2(terminal, stream);
    setenv("WARPWISE_COURSE_DIR", root_.c_str(), 1);
    setenv("TERM", "xterm", 1);
    setenv("NO_COLOR", no_color ? "1" : "", 1);
    execl(runner_program().c_str(), "course", "watch", "--no-gpu", nullptr);
    _exit(127);
  }

  void read_screen() {
    pollfd screen{keyboard_.get(), POLLIN, 0};
    if (poll(&screen, 1, kTickMilliseconds) <= 0) return;
    char buffer[4096];
    const ssize_t count = read(screen.fd, buffer, sizeof buffer);
    if (count > 0) shown_.append(buffer, count);
  }

  /// Waits for `phrase` to appear after the last one that was waited for.
  ::testing::AssertionResult shows(const std::string& phrase) {
    for (int tick = 0; tick < kPatienceTicks; ++tick, read_screen()) {
      const std::size_t at = shown_.find(phrase, seen_);
      if (at == std::string::npos) continue;
      seen_ = at + phrase.size();
      return ::testing::AssertionSuccess();
    }
    return says(shown_.substr(seen_), phrase);
  }

  void press(char key) const { ASSERT_EQ(write(keyboard_.get(), &key, 1), 1); }

  int await_exit() {
    int status = 0;
    for (int tick = 0; waitpid(pid_, &status, WNOHANG) == 0; ++tick, read_screen()) {
      if (tick == kPatienceTicks) kill(pid_, SIGKILL);
    }
    pid_ = -1;
    return status;
  }

  bool terminal_is_normal() const {
    termios settings{};
    return tcgetattr(terminal_.get(), &settings) == 0 && (settings.c_lflag & ICANON) &&
           (settings.c_lflag & ECHO);
  }

  /// Saves an answer that never returns, and gives the process that is running it.
  pid_t save_endless_answer() {
    const fs::path note = scratch_.path() / "pid";
    fs::remove(note);
    put(add_.exercise(),
        answer_with("FILE* f = fopen(\"" + note.string() +
                        "\", \"w\"); fprintf(f, \"%d\", getpid()); fclose(f); for (;;) pause();",
                    "#include <cstdio>\n#include <unistd.h>"));
    for (int tick = 0; tick < kPatienceTicks; ++tick, read_screen()) {
      const std::string text = try_read_file(note).value_or("");
      if (!text.empty()) return std::stoi(text);
    }
    return -1;
  }

  static bool is_alive(pid_t pid) { return fs::exists("/proc/" + std::to_string(pid)); }

  Descriptor keyboard_;
  Descriptor terminal_;
  pid_t pid_ = -1;
  std::string shown_;
  std::size_t seen_ = 0;
};

TEST_F(Watch, ChecksEachSaveAndTakesKeys) {
  start(true);
  ASSERT_TRUE(shows("03 matrix add: not yet"));
  EXPECT_FALSE(terminal_is_normal());
  press('h');
  ASSERT_TRUE(shows("A question."));
  press('h');
  ASSERT_TRUE(shows("A pointer."));

  // Even a save that leaves the modification time as it was.
  const auto time = fs::last_write_time(add_.exercise());
  fs::last_write_time(put(add_.exercise(), read_file(add_.solution())), time);
  ASSERT_TRUE(shows("[#-] 1 of 2 lessons passed"));
  ASSERT_TRUE(shows("03 matrix add: passed"));
  press('l');
  ASSERT_TRUE(shows("> passed   03_matrix_add"));
  press('n');
  ASSERT_TRUE(shows("Checking 04 matrix multiply"));
  press('q');
  EXPECT_EQ(await_exit(), 0);
  EXPECT_TRUE(terminal_is_normal());
  EXPECT_FALSE(contains(shown_, "\033[0m"));
}

TEST_F(Watch, OffersPracticeAfterAPassAndThenGoesOnToTheNextLesson) {
  copy_from_course({"03a_greyscale", root_, {}, add_.name});
  put(add_.exercise(), read_file(add_.solution()));
  start(true);
  ASSERT_TRUE(shows("Press p to practise with 03a greyscale."));
  press('p');
  ASSERT_TRUE(shows("03a greyscale: not yet"));
  press('n');
  ASSERT_TRUE(shows("Checking 04 matrix multiply"));
  press('q');
  EXPECT_EQ(await_exit(), 0);
}

TEST_F(Watch, LeavesNothingRunningAfterASaveOrControlC) {
  start(false);
  const pid_t first = save_endless_answer();
  ASSERT_TRUE(is_alive(first)) << shown_;
  put(add_.exercise(), "oops");
  ASSERT_TRUE(shows("\033[31mnot yet"));
  EXPECT_FALSE(is_alive(first));

  const pid_t second = save_endless_answer();
  ASSERT_TRUE(is_alive(second)) << shown_;
  const fs::path folder = fs::read_symlink("/proc/" + std::to_string(second) + "/cwd");
  press('\003');
  const int status = await_exit();
  EXPECT_TRUE(WIFSIGNALED(status) && WTERMSIG(status) == SIGINT);
  EXPECT_TRUE(terminal_is_normal());
  EXPECT_FALSE(is_alive(second));
  EXPECT_FALSE(fs::exists(folder));
}

}  // namespace
}  // namespace warpwise::runner
