/// @file
/// Device code that the program loads itself.
#pragma once

#include "simulator/device/modules/compilation.hpp"
#include "simulator/device/modules/registry.hpp"

namespace warpwise::device {

/// Code that the card cannot use loads too: it has no kernels, and the `error` comes when one is
/// asked for by name.
struct Library {
  Module* module = nullptr;
  const events::Place* loaded_at = nullptr;
  Error error = Error::none;
  std::string reason;
  Handle context = nullptr;  ///< Only a module of the driver API belongs to one.
  const char* unloading_call = nullptr;
};

const Library& library_of(Call& call, Handle handle);
Handle load_library(Call& call, const DeviceCode& code);
/// Loads a library into the current context. Code that is of no use fails at once.
Handle load_module(Call& call, const DeviceCode& code);
void unload_library(Call& call, Handle handle);

/// The handles of its kernels, which can be launched like a kernel's address on the host.
std::vector<Handle> kernels_in(const Library& library);
/// Warns if the library has no kernels because its code is of no use.
void warn_if_unusable(Call& call, const Library& library);

/// Only a search by name fails for code that is of no use.
const Library& library_to_search(Call& call, Handle handle, const char* name);
/// A name that is merely missing is no finding, since a correct program may try several.
Handle find_kernel(const Library& library, const char* name);
const events::Buffer& find_variable(Call& call, const Library& library, const char* name,
                                    bool must_be_managed);

}  // namespace warpwise::device
