/// @file
/// The thread that stands in for the GPU while the host is busy with its own code.
#pragma once

namespace warpwise::process {

/// Executes the backlog of the process's system until it is empty. Call it with the lock held.
void work_off_backlog_in_background();

/// Executes what can be executed now. Call it with the lock held.
void advance_backlog();

}  // namespace warpwise::process
