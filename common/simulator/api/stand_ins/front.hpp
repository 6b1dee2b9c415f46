/// @file
/// The frame around every function of a library's stand-in. The simulator exports it, with those
/// operations of `device/` that exports.map names.
#pragma once

#include "simulator/device/call.hpp"

namespace warpwise::stand_ins {

/// A library's own status as an error of the device. No error of the runtime is negative.
constexpr device::Error as_error(int status) { return static_cast<device::Error>(-status); }

struct Library {
  /// What a function returns when it fails with an error of the runtime.
  int (*status_for)(device::Error);
  /// The name of the status that an error leads to.
  const char* (*error_name)(device::Error);
};

constexpr int status_of(const Library& library, device::Error error) {
  return static_cast<int>(error) <= 0 ? -static_cast<int>(error) : library.status_for(error);
}

/// Runs `body` as the function `name`, and returns its status; see device::perform(). A library
/// has its own copy of the runtime, so `cudaGetLastError` does not learn of its errors.
int library_call(const Library& library, const char* name, device::CallBody body);

/// The same with device::perform_on_host().
int library_call_on_host(const Library& library, const char* name, device::CallBody body);

}  // namespace warpwise::stand_ins
