/// @file
/// What a `cublasHandle_t` stands for, and the frame around the functions that take one.
#pragma once

#include "simulator/api/cublas/status.hpp"

namespace warpwise::cublas {

using device::Call;
using device::Handle;

struct Context {
  Handle stream = nullptr;
  int scalars_on_device = 0;  ///< `cublasPointerMode_t`
  int math_mode = 0;
  int atomics_mode = 0;
};

Context& context_of(Call& call, Handle handle);

/// Runs `body(call, context)` as the function `name`.
template <class Body>
int with_handle(const char* name, Handle handle, const Body& body) {
  return stand_ins::library_call(kLibrary, name,
                                 [&](Call& call) { body(call, context_of(call, handle)); });
}

}  // namespace warpwise::cublas
