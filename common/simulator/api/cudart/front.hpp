/// @file
/// The frame around every function of the runtime API. A function here translates CUDA's types and
/// flags, and leaves all else to `device/`. To add one, define it in any file of this folder.
#pragma once

#include <cuda_runtime_api.h>

#include "simulator/device/call.hpp"

namespace warpwise::cudart {

/// Runs `body` as the API function `name`; see device::perform().
cudaError_t api(const char* name, device::CallBody body, const events::Place* place = nullptr);

/// The same with device::perform_on_host().
cudaError_t host_api(const char* name, device::CallBody body);

/// The same for a call that needs a context, but works after a kernel has failed.
cudaError_t context_api(const char* name, device::CallBody body);

inline device::Error as_error(cudaError_t error) { return static_cast<device::Error>(error); }

}  // namespace warpwise::cudart
