/// @file
/// What to say when a kernel follows a pointer to host memory.
#pragma once

#include <string>

#include "simulator/events/events.hpp"

namespace warpwise::checks {

/// The rest of a message that begins with the thread and its verb.
std::string describe_host_pointer(const events::KernelStart& kernel, const events::BadAccess& bad);

}  // namespace warpwise::checks
