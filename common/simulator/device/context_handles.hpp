/// @file
/// The contexts that a program names through the driver API, and which one is current.
///
/// Each has its own allocations and modules. All else belongs to the GPU; see Context.
#pragma once

#include "simulator/device/call.hpp"

namespace warpwise::device {

struct NamedContext {
  int device = 0;
  bool is_primary = false;
  bool is_active = false;  ///< A primary context can become active again, and no other.
  unsigned flags = 0;      ///< A primary context has those of its GPU.
  int users = 0;           ///< Of a primary context.
  bool is_used_by_runtime = false;
};

/// What `cuInit` does, and any call of the runtime.
void initialise(Call& call);
void require_initialised(Call& call);

/// Null names the current context. Fails unless the context is active.
NamedContext& context_of(Call& call, Handle handle = nullptr);
unsigned& context_flags(Call& call, NamedContext& context);

/// @name The primary context of a GPU, which is the runtime's
/// @{
Handle primary_context(Call& call, int device);
bool is_primary_context_active(Call& call, int device);
unsigned& primary_context_flags(Call& call, int device);
void retain_primary_context(Call& call, int device);
/// The last user's release resets the context.
void release_primary_context(Call& call, int device);
void reset_primary_context(Call& call, int device);
/// The runtime works in the current context. If there is none, it takes the primary one.
void give_runtime_a_context(Call& call);
/// @}

/// Makes the new context current.
Handle create_context(Call& call, int device, unsigned flags);
/// Frees its allocations and unloads its modules.
void destroy_context(Call& call, Handle handle);

/// @name The calling thread's stack of contexts, whose top is current
/// @{
void push_context(Call& call, Handle handle);
Handle pop_context(Call& call);
/// Replaces the top, or removes it if `handle` is null.
void set_current_context(Call& call, Handle handle);
/// @}

}  // namespace warpwise::device
