/// @file
/// The global and static variables of the program and its libraries, from their symbol tables.
#pragma once

#include <cstdint>
#include <optional>

#include "simulator/device/host_state.hpp"

namespace warpwise::process {

std::optional<device::HostObject> static_variable_holding(std::uint64_t address);

}  // namespace warpwise::process
