/// @file
/// The simple model behind every time that the simulator reports. All times are in microseconds.
#pragma once

#include "report/report.hpp"
#include "simulator/cards/profiles.hpp"

namespace warpwise::timing {

inline constexpr double kCallCost = 1;           ///< What a runtime call costs the host.
inline constexpr double kLaunchCost = 3;         ///< The same for a launch.
inline constexpr double kFirstLaunchCost = 200;  ///< Loading a kernel, on top of that.

/// The longer of moving the kernel's sectors and issuing its instructions.
double kernel_time(const cards::Profile& profile, const report::Counters& counters,
                   std::uint64_t blocks, std::uint64_t threads_per_block);

/// The work of a library, as a kernel that fills the card, moves each byte once, and issues nothing
/// but its arithmetic.
double routine_time(const cards::Profile& profile, std::uint64_t bytes,
                    std::uint64_t multiply_adds);

/// A copy or a memset.
double transfer_time(const cards::Profile& profile, report::Activity activity, std::uint64_t bytes,
                     bool pageable);

}  // namespace warpwise::timing
