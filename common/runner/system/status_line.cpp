#include "runner/system/status_line.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <tuple>

#include "runner/system/text.hpp"

namespace warpwise::runner {
namespace {

// The terminal's height when its last row was taken, or 0.
volatile std::sig_atomic_t status_row = 0;

// One write, so that nothing comes between saving the cursor (ESC 7) and restoring it (ESC 8).
void send_to_terminal(std::string_view codes) {
  std::ignore = write(STDERR_FILENO, codes.data(), codes.size());
}

void give_back_row() {
  if (status_row != 0) send_to_terminal("\0337\033[r\0338\033[J");
  status_row = 0;
}

// Ctrl-Z hands the terminal to the shell.
void suspend_without_status(int /*signal*/) {
  give_back_row();
  std::raise(SIGSTOP);
}

bool can_have_status_line() {
  const char* kind = std::getenv("TERM");
  struct stat output{};
  fstat(STDOUT_FILENO, &output);
  return isatty(STDERR_FILENO) && kind && std::string_view(kind) != "dumb" &&
         !S_ISFIFO(output.st_mode) && !S_ISSOCK(output.st_mode);
}

// A program that reads single keys, such as a debugger, draws the screen itself.
bool screen_is_ours() {
  termios mode{};
  return tcgetpgrp(STDERR_FILENO) == getpgrp() && tcgetattr(STDERR_FILENO, &mode) == 0 &&
         (mode.c_lflag & ICANON) != 0;
}

}  // namespace

StatusLine::StatusLine() : has_terminal_(can_have_status_line()) {
  if (has_terminal_) on_suspension_ = std::signal(SIGTSTP, suspend_without_status);
}

StatusLine::~StatusLine() {
  give_back_row();
  if (has_terminal_) std::signal(SIGTSTP, on_suspension_);
}

void StatusLine::show(const std::string& text) {
  constexpr int kFewestRows = 4, kFewestColumns = 20;
  if (!has_terminal_) return;
  winsize size{};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
  if (!screen_is_ours() || size.ws_row < kFewestRows || size.ws_col < kFewestColumns)
    return give_back_row();
  if (status_row != size.ws_row) {
    give_back_row();
    // Down and up again: if the cursor is in the last row, that scrolls it out of there.
    send_to_terminal(fmt::format("\033D\033M\0337\033[1;{}r\0338", size.ws_row - 1));
    status_row = size.ws_row;
  } else if (text == shown_) {
    return;
  }
  shown_ = text;
  send_to_terminal(fmt::format("\0337\033[{};1H\033[0m\033[2K\033[7m{}\0338", size.ws_row,
                               clip(printable(text), size.ws_col - 1)));
}

}  // namespace warpwise::runner
