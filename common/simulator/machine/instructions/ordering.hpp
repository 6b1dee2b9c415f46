/// @file
/// Fences, and the qualifiers that make an access release or acquire.
#pragma once

#include "simulator/machine/binding/binder.hpp"

namespace warpwise::machine {

/// What `.relaxed`, `.acquire`, a scope and the like ask of an access.
struct Ordering {
  bool is_strong = false;  ///< It has one of the qualifiers, so it is more than a plain access.
  bool releases = false;
  bool acquires = false;
  events::Scope scope = events::Scope::device;
};

Ordering take_ordering(Mnemonic& mnemonic);
/// Emits the fence that a release implies. Call it before emitting the access.
void bind_release(Binder& binder, const Ordering& ordering);
/// Emits the fence that an acquire implies. Call it after emitting the access.
void bind_acquire(Binder& binder, const Ordering& ordering);
/// `fence` and `membar`.
void bind_fence(Binder& binder);

}  // namespace warpwise::machine
