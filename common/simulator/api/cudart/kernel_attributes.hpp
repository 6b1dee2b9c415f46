/// @file
/// The attributes of kernels and of launches. The driver API gives them the same numbers.
#pragma once

#include <cuda_runtime_api.h>

#include "simulator/device/launches/kernels.hpp"

namespace warpwise::cudart {

cudaFuncAttributes attributes_of(const device::Kernel& kernel);
void set_function_attribute(device::Call& call, const void* function, int attribute, int value);

/// Whether this attribute makes a launch cooperative. Fails for one that is not simulated.
bool asks_for_cooperation(device::Call& call, int attribute, int value);

}  // namespace warpwise::cudart
