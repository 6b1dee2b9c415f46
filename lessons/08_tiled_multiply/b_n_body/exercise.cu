// Practice 08b: the force of gravity on each of many bodies.
#include "exercise.hpp"
#include "support/ceil_div.hpp"
#include "support/cuda_check.hpp"

using namespace warpwise;  // For ceil_div.

void gravity_forces(BodyArrays bodies, float softening, ForceArrays forces) {
  // TODO: write a kernel above this function, and launch it here.
}
