#include "simulator/api/cublas/handles.hpp"

#include <cuda_runtime_api.h>
#include <library_types.h>

#include "simulator/device/handles.hpp"
#include "simulator/device/streams/streams.hpp"

namespace warpwise::cublas {
namespace {

// That of the toolkit, with which cuBLAS shares its major version.
constexpr int kVersion[] = {CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10, 0};

constexpr int kAllMathFlags = 31;

device::Handles<Context>& contexts() {
  static std::uintptr_t latest = 0;
  static auto& all = *new device::Handles<Context>(
      latest, "a cuBLAS handle that was destroyed or never created", kNotInitialized);
  return all;
}

template <class Body>
int without_device(const char* name, Handle handle, const Body& body) {
  return stand_ins::library_call_on_host(kLibrary, name,
                                         [&](Call& call) { body(call, context_of(call, handle)); });
}

template <class Value>
int get_setting(const char* name, Handle handle, Value Context::* setting, Value* out) {
  return without_device(name, handle,
                        [&](Call& call, Context& context) { call.give(out, context.*setting); });
}

int set_mode(const char* name, Handle handle, int Context::* setting, int mode, bool is_known) {
  return without_device(name, handle, [&](Call& call, Context& context) {
    call.require(is_known, "there is no such mode");
    context.*setting = mode;
  });
}

}  // namespace

Context& context_of(Call& call, Handle handle) {
  call.require(handle != nullptr, "its handle is null; cublasCreate makes one", kNotInitialized);
  return contexts().at(call, handle);
}

extern "C" {

int cublasCreate_v2(Handle* handle) {
  return stand_ins::library_call(kLibrary, __func__,
                                 [&](Call& call) { call.give(handle, contexts().add({})); });
}

// It waits for the device, but succeeds whatever has happened there.
int cublasDestroy_v2(Handle handle) {
  bool is_destroyed = false;
  const int status = without_device(__func__, handle, [&](Call& call, Context&) {
    contexts().remove(handle);
    is_destroyed = true;
    device::wait_for_device(call, call.device_number());
  });
  return is_destroyed ? 0 : status;
}

int cublasSetStream_v2(Handle handle, Handle stream) {
  return without_device(__func__, handle,
                        [&](Call&, Context& context) { context.stream = stream; });
}

int cublasGetStream_v2(Handle handle, Handle* stream) {
  return get_setting(__func__, handle, &Context::stream, stream);
}

int cublasSetPointerMode_v2(Handle handle, int mode) {
  return set_mode(__func__, handle, &Context::scalars_on_device, mode, mode == 0 || mode == 1);
}

int cublasGetPointerMode_v2(Handle handle, int* mode) {
  return get_setting(__func__, handle, &Context::scalars_on_device, mode);
}

int cublasSetMathMode(Handle handle, int mode) {
  return set_mode(__func__, handle, &Context::math_mode, mode, mode >= 0 && mode <= kAllMathFlags);
}

int cublasGetMathMode(Handle handle, int* mode) {
  return get_setting(__func__, handle, &Context::math_mode, mode);
}

int cublasSetAtomicsMode(Handle handle, int mode) {
  return set_mode(__func__, handle, &Context::atomics_mode, mode, mode == 0 || mode == 1);
}

int cublasGetAtomicsMode(Handle handle, int* mode) {
  return get_setting(__func__, handle, &Context::atomics_mode, mode);
}

// The stand-in needs no memory on the device.
int cublasSetWorkspace_v2(Handle handle, void* /*workspace*/, std::size_t /*bytes*/) {
  return without_device(__func__, handle, [](Call&, Context&) {});
}

int cublasGetVersion_v2(Handle /*handle*/, int* version) {
  return stand_ins::library_call_on_host(kLibrary, __func__, [&](Call& call) {
    call.give(version, kVersion[MAJOR_VERSION] * 10000 + kVersion[MINOR_VERSION] * 100);
  });
}

int cublasGetProperty(int property, int* value) {
  return stand_ins::library_call_on_host(kLibrary, __func__, [&](Call& call) {
    call.require(property >= MAJOR_VERSION && property <= PATCH_LEVEL, "there is no such property");
    call.give(value, kVersion[property]);
  });
}

const char* cublasGetStatusName(int status) { return words_for(status).name; }

const char* cublasGetStatusString(int status) { return words_for(status).text; }

}  // extern "C"

}  // namespace warpwise::cublas
