/// @file
/// What it means when the host touches a page that it may not.
#pragma once

#include <functional>

#include "simulator/checks/finding_log.hpp"

namespace warpwise::device {

class System;

struct HostFault {
  std::uint64_t address = 0;
  bool writes = false;
  bool is_in_c_library = false;  ///< The instruction is one of libc's.
  bool is_in_thrust = false;     ///< One of Thrust's functions is running.
};

enum class Remedy {
  none,       ///< The access cannot go on; describe_host_fault() says why.
  retry,      ///< The page is open now. If that was a race, it has been reported.
  step_over,  ///< It is beside the bytes in flight: its page is open until the guard is reapplied.
};

/// Lets the host reach pinned or managed memory, in time or too early. `place` finds its line.
Remedy remedy_host_fault(System& system, const HostFault& fault,
                         const std::function<const events::Place*()>& place);

checks::Draft describe_host_fault(System& system, const HostFault& fault);

}  // namespace warpwise::device
