#include "runner/system/interruption.hpp"

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <utility>

namespace warpwise::runner {
namespace {

volatile std::sig_atomic_t pending_signal = 0;
bool holds_ctrl_c = false;
std::function<bool()> cancel_condition;

void note_signal(int signal) { pending_signal = signal; }

}  // namespace

void defer_interruptions() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE}) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    if (signal == SIGHUP && action.sa_handler == SIG_IGN) continue;  // Under nohup.
    action = {};
    action.sa_handler = note_signal;
    sigaction(signal, &action, nullptr);
  }
}

void throw_if_interrupted() {
  if (pending_signal && !(holds_ctrl_c && pending_signal == SIGINT))
    throw Interrupted{pending_signal};
  if (cancel_condition && cancel_condition()) throw Cancelled{};
}

void end_by(const Interrupted& interruption) {
  std::fflush(nullptr);
  std::signal(interruption.signal, SIG_DFL);
  std::raise(interruption.signal);
  std::_Exit(128 + interruption.signal);
}

HoldCtrlC::HoldCtrlC() { holds_ctrl_c = true; }

HoldCtrlC::~HoldCtrlC() { holds_ctrl_c = false; }

bool HoldCtrlC::was_pressed() { return pending_signal == SIGINT; }

CancelWhen::CancelWhen(std::function<bool()> condition) { cancel_condition = std::move(condition); }

CancelWhen::~CancelWhen() { cancel_condition = nullptr; }

}  // namespace warpwise::runner
