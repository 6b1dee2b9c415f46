// Practice 05a: copy a box out of a volume, however large they are.
#include <algorithm>

#include "exercise.hpp"
#include "support/ceil_div.hpp"
#include "support/cuda_check.hpp"

using namespace warpwise;  // For ceil_div.

void crop_volume(const float* in, VolumeSize in_size, float* out, VolumeSize out_size,
                 Voxel corner) {
  // TODO
}
