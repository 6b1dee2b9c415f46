/// @file
/// Keeps each access to a local array inside that array. The compiler puts all of a function's
/// arrays into one variable, so the bounds of the frame alone would let one run into the next.
#pragma once

#include <span>

#include "simulator/machine/binding/origins.hpp"

namespace warpwise::machine {

/// Adds the test to each load and store whose array is known. `fields` has the place of each of the
/// function's variables in the frame.
void separate_local_arrays(Routine& routine, const ptx::AddressBases& bases,
                           std::span<const BoundAddress> addresses, std::span<const Field> fields);

}  // namespace warpwise::machine
