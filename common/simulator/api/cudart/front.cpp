#include "simulator/api/cudart/front.hpp"

#include "simulator/api/stubs.hpp"
#include "simulator/device/context_handles.hpp"
#include "simulator/device/contexts.hpp"
#include "simulator/process/process.hpp"

namespace warpwise::cudart {
namespace {

const char* error_name(device::Error error) {
  return cudaGetErrorName(static_cast<cudaError_t>(error));
}

cudaError_t call_device(decltype(device::perform)& perform, const char* name,
                        const events::Place* place, device::CallBody body) {
  process::Process& process = process::Process::get();
  const std::lock_guard lock(process.mutex);
  device::Call call(process.system(), process.thread(), {name, error_name, place});
  device::initialise(call);
  return static_cast<cudaError_t>(perform(call, body));
}

}  // namespace

cudaError_t api(const char* name, device::CallBody body, const events::Place* place) {
  return call_device(device::perform, name, place, [&](device::Call& call) {
    device::give_runtime_a_context(call);
    body(call);
  });
}

cudaError_t host_api(const char* name, device::CallBody body) {
  return call_device(device::perform_on_host, name, nullptr, body);
}

cudaError_t context_api(const char* name, device::CallBody body) {
  return host_api(name, [&](device::Call& call) {
    device::require_available(call);
    device::give_runtime_a_context(call);
    body(call);
  });
}

}  // namespace warpwise::cudart

void warpwise_use_own_stream(bool is_default) {
  warpwise::process::Process& process = warpwise::process::Process::get();
  const std::lock_guard lock(process.mutex);
  process.thread().own_stream_is_default = is_default;
}

int warpwise_unsupported_in_runtime(const char* name) {
  using warpwise::device::Call;
  return warpwise::cudart::host_api(name, [&](Call& call) { call.unsupported(name); });
}
