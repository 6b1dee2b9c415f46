/// @file
/// Finds the heap block or the variable that holds an address, and follows it to its end.
#pragma once

#include <memory>

#include "simulator/device/host_state.hpp"

namespace warpwise::process {

/// Of the stacks, only the calling thread's is searched.
std::optional<device::HostObject> host_object_holding(std::uint64_t address);

/// Null if the object is unknown, or lasts as long as the program.
std::shared_ptr<device::HostWatch> watch_host_object(std::uint64_t address);
/// Tells the watches which of their heap blocks the program has freed since the last time.
void tell_watches_of_frees();

}  // namespace warpwise::process
