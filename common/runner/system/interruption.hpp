/// @file
/// Ctrl-C and cancellation as exceptions, so that children, folders and the terminal get tidied.
#pragma once

#include <functional>

namespace warpwise::runner {

/// The user asked the command to end.
struct Interrupted {
  int signal;
};

/// The condition of the current CancelWhen became true.
struct Cancelled {};

/// From now on SIGINT, SIGTERM, SIGHUP, SIGQUIT and SIGPIPE wait for throw_if_interrupted().
void defer_interruptions();

/// Throws Interrupted or Cancelled. Everything that waits calls it regularly.
void throw_if_interrupted();

/// Dies of the signal, so that a calling shell sees what happened.
[[noreturn]] void end_by(const Interrupted& interruption);

/// While it lives, Ctrl-C throws nothing, so that its owner can finish in good order. The next
/// throw_if_interrupted() after that does throw.
class HoldCtrlC {
 public:
  HoldCtrlC();
  HoldCtrlC(const HoldCtrlC&) = delete;
  HoldCtrlC& operator=(const HoldCtrlC&) = delete;
  ~HoldCtrlC();

  static bool was_pressed();
};

/// While it lives, work is abandoned as soon as `condition` holds.
class CancelWhen {
 public:
  explicit CancelWhen(std::function<bool()> condition);
  CancelWhen(const CancelWhen&) = delete;
  CancelWhen& operator=(const CancelWhen&) = delete;
  ~CancelWhen();
};

}  // namespace warpwise::runner
