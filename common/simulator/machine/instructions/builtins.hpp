/// @file
/// The functions that the driver supplies to kernels: `printf`, `assert`, `malloc`, `free`, and the
/// device runtime.
#pragma once

#include "simulator/machine/binding/op.hpp"

namespace warpwise::machine {

/// The step that stands in for a call to `name`, or null. Op::variant numbers its CallSite.
Step find_builtin(std::string_view name, const CallSite& call);

/// Whether `routine` itself has a call of `malloc` or `free`, reached or not.
bool calls_heap(const Routine& routine);

}  // namespace warpwise::machine
