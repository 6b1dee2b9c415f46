/// @file
/// The texts of errors come from the real libcudart, which tries to start the driver meanwhile.
#pragma once

namespace warpwise::cudart {

/// Whether a call of the driver comes from that attempt, and not from the program.
bool is_reading_error_text();

}  // namespace warpwise::cudart
