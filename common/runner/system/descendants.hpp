/// @file
/// Stops a command together with everything that it has started.
#pragma once

#include "runner/system/process.hpp"

namespace warpwise::runner {

/// For an interactive command, which shares the runner's process group.
class Descendants : public Meter {
 public:
  Stop excess() override { return Stop::none; }
  void send(int signal) override;
};

}  // namespace warpwise::runner
