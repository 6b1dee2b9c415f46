/// @file
/// For a user who waits at `sim` or `exec`: how far a kernel is, and where Ctrl-C found the
/// program.
#pragma once

#include "simulator/events/events.hpp"

namespace warpwise::process {

/// Does nothing if the last progress was sent a moment ago.
void send_progress(const events::KernelStart& kernel, std::uint64_t finished_blocks);

/// Leaves SIGINT alone if the program handles or ignores it.
void answer_interrupts();

/// After Ctrl-C, reports the place and the findings that are held back, and dies of the signal.
void end_if_interrupted(const events::KernelStart* kernel = nullptr,
                        std::uint64_t finished_blocks = 0);

}  // namespace warpwise::process
