/// @file
/// Notes where the program's first thread reads a clock between its calls of CUDA.
#pragma once

#include "simulator/device/host_state.hpp"

namespace warpwise::process {

/// Off at first, and during a call. Does nothing in any other thread.
void watch_clocks(bool is_wanted);

/// Takes no lock and allocates nothing, since an allocator or a signal handler may read a clock.
void note_clock_reading();

/// Nothing in any other thread.
device::ClockReadings take_clock_readings();

}  // namespace warpwise::process
