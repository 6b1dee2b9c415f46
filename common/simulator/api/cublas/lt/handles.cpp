// Programs often create a cuBLASLt handle at their start, whether they will use it or not.
#include "simulator/device/handles.hpp"
#include "simulator/api/cublas/status.hpp"

using namespace warpwise;
using namespace warpwise::cublas;

namespace {

struct LtContext {};

device::Handles<LtContext>& lt_contexts() {
  static std::uintptr_t latest = 0;
  static auto& contexts = *new device::Handles<LtContext>(
      latest, "a cuBLASLt handle that was destroyed or never created", kNotInitialized);
  return contexts;
}

}  // namespace

extern "C" {

int cublasLtCreate(device::Handle* handle) {
  return stand_ins::library_call(
      kLibrary, __func__, [&](device::Call& call) { call.give(handle, lt_contexts().add({})); });
}

int cublasLtDestroy(device::Handle handle) {
  return stand_ins::library_call_on_host(kLibrary, __func__, [&](device::Call& call) {
    lt_contexts().at(call, handle);
    lt_contexts().remove(handle);
  });
}

}  // extern "C"
