/// @file
/// The frame around every function of the driver API. A function here translates CUDA's types and
/// flags, and leaves all else to `device/`. To add one, define it in any file of this folder.
#pragma once

#include <cuda.h>

#include "simulator/device/call.hpp"

namespace warpwise::driver {

/// @name Each runs `body` as the API function `name`
/// @{
/// For a function that needs a current context; see device::perform().
CUresult in_context(const char* name, device::CallBody body);
/// The same for one whose handle says which context it means, so that none needs to be current.
CUresult on_handle(const char* name, device::CallBody body);
/// Like on_handle(), but the default streams are those of the current context.
CUresult on_stream(const char* name, CUstream stream, device::CallBody body);
/// For one that needs only `cuInit`; see device::perform_on_host().
CUresult after_init(const char* name, device::CallBody body);
CUresult at_any_time(const char* name, device::CallBody body);
/// @}

/// Null if there is no such error.
const char* name_of(CUresult error);

inline void* as_pointer(CUdeviceptr address) { return reinterpret_cast<void*>(address); }

}  // namespace warpwise::driver

/// Exports `name_v2`, which this file defines, as `name` too. Both take the same arguments.
#define WARPWISE_ALSO_FIRST_VERSION(name) \
  extern "C" [[gnu::alias(#name "_v2")]] decltype(name##_v2) name##_v1 asm(#name)
