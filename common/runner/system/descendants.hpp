/// @file
/// The processes that an interactive command has started. They share the runner's process group.
#pragma once

#include <sys/types.h>

#include <vector>

namespace warpwise::runner {

struct Descendant {
  pid_t process;
  std::size_t resident_bytes;
};

/// Those that are still running. It reads all of `/proc`.
std::vector<Descendant> descendants();

void signal_descendants(int signal);

}  // namespace warpwise::runner
