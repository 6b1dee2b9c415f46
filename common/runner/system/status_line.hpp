/// @file
/// A line at the foot of the terminal, which another program's output cannot run into.
#pragma once

#include <string>

namespace warpwise::runner {

/// It takes the last row out of the region that scrolls. It shows only while standard error is a
/// terminal with the runner in its foreground, and the output goes into no pipe. There is only one.
class StatusLine {
 public:
  StatusLine();
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;
  ~StatusLine();

  void show(const std::string& text);

 private:
  bool has_terminal_;
  void (*on_suspension_)(int) = nullptr;
  std::string shown_;
};

}  // namespace warpwise::runner
