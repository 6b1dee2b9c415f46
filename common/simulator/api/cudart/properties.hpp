/// @file
/// What a device says about itself.
#pragma once

#include <cuda_runtime_api.h>

#include <optional>

#include "simulator/device/settings.hpp"

namespace warpwise::cudart {

cudaDeviceProp properties_of(const cards::Profile& profile, int device);
/// `wanted` is a `cudaDeviceAttr`, or a `CUdevice_attribute`, which has the same number.
std::optional<std::int64_t> attribute_of(const cards::Profile& profile, int device, int wanted);

}  // namespace warpwise::cudart
