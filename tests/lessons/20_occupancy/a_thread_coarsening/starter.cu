// Practice 20a: a map of electric potential, with few loads.
#include "exercise.hpp"
#include "support/ceil_div.hpp"
#include "support/cuda_check.hpp"

using namespace warpwise;  // For ceil_div.

void potential_map(const ChargedAtom* atoms, int count, float* potential, int rows, int cols) {
  // TODO
}
