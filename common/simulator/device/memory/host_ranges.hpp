/// @file
/// The ordinary host memory that copies use: whether it is large enough, and still exists.
#pragma once

#include <memory>

#include "simulator/device/call.hpp"
#include "simulator/device/streams/timeline.hpp"

namespace warpwise::device {

/// How many of the `bytes` at `address` a copy may use. If that is not all, reports a `bad-copy`.
/// `role` is "source" or "destination".
std::uint64_t usable_host_bytes(Call& call, std::uint64_t address, std::uint64_t bytes,
                                const char* role);

/// The buffer that the host variable at `address` points into, or null.
const events::Buffer* buffer_pointed_to_from(Call& call, std::uint64_t address);

/// Host memory that a graph's copy will use at each launch.
struct KeptHostMemory {
  std::shared_ptr<HostWatch> watch;
  std::optional<Moment> last_use;
};
using KeptHostMemories = std::vector<std::shared_ptr<KeptHostMemory>>;

/// Starts to watch the host memory of a graph's `job`.
KeptHostMemories keep_host_memory(Call& call, const Job& job);
/// False, with a finding, if `job` must not run because some of `kept` is gone.
bool has_host_memory(Call& call, const Job& job, const KeptHostMemories& kept);

/// Reports it if the program frees registered memory that unfinished work uses.
std::shared_ptr<HostWatch> watch_registered(System& system, const events::Buffer& buffer);

}  // namespace warpwise::device
