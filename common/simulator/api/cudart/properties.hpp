/// @file
/// What a device says about itself.
#pragma once

#include <cuda_runtime_api.h>

#include "simulator/device/call.hpp"

namespace warpwise::cudart {

cudaDeviceProp properties_of(const cards::Profile& profile, int device);
/// `wanted` is a `cudaDeviceAttr`, or a `CUdevice_attribute`, which has the same number.
int attribute_of(device::Call& call, int device, int wanted);

}  // namespace warpwise::cudart
