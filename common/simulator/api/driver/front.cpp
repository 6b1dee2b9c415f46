#include "simulator/api/driver/front.hpp"

#include "simulator/api/stubs.hpp"
#include "simulator/device/context_handles.hpp"
#include "simulator/process/process.hpp"

namespace warpwise::driver {
namespace {

// The driver has the runtime's numbers, but tells fewer errors apart.
CUresult result_for(device::Error error) {
  if (error == device::Error::invalid_device_function) return CUDA_ERROR_INVALID_HANDLE;
  const auto same = static_cast<CUresult>(error);
  return same == CUDA_SUCCESS || name_of(same) ? same : CUDA_ERROR_INVALID_VALUE;
}

const char* result_name(device::Error error) { return name_of(result_for(error)); }

// cuda.h turns the name that the program wrote into that of a version, such as cuMemAlloc_v2.
std::string without_version(std::string_view name) {
  return std::string(name.substr(0, name.find("_v")));
}

// `prepare` fails if the call comes too early.
CUresult call_driver(const char* name, device::CallBody prepare, decltype(device::perform)& perform,
                     device::CallBody body) {
  process::Process& process = process::Process::get();
  const std::lock_guard lock(process.mutex);
  const std::string shown = without_version(name);
  device::Call call(process.system(), process.thread(),
                    {.name = shown.c_str(), .error_name = result_name, .is_driver = true});
  const device::Error runtimes_error = call.thread.last_error;
  device::Error error = device::perform_on_host(call, prepare);
  if (error == device::Error::none) error = perform(call, body);
  call.thread.last_error = runtimes_error;
  return result_for(error);
}

}  // namespace

CUresult in_context(const char* name, device::CallBody body) {
  const auto prepare = [](device::Call& call) {
    require_initialised(call);
    context_of(call);
  };
  return call_driver(name, prepare, device::perform, body);
}

CUresult on_handle(const char* name, device::CallBody body) {
  return call_driver(
      name, [](device::Call& call) { require_initialised(call); }, device::perform, body);
}

CUresult on_stream(const char* name, CUstream stream, device::CallBody body) {
  const bool is_default = !stream || stream == CU_STREAM_LEGACY || stream == CU_STREAM_PER_THREAD;
  return is_default ? in_context(name, body) : on_handle(name, body);
}

CUresult after_init(const char* name, device::CallBody body) {
  return call_driver(
      name, [](device::Call& call) { require_initialised(call); }, device::perform_on_host, body);
}

CUresult at_any_time(const char* name, device::CallBody body) {
  return call_driver(name, [](device::Call& /*call*/) {}, device::perform_on_host, body);
}

}  // namespace warpwise::driver

int warpwise_unsupported_in_driver(const char* name) {
  using warpwise::device::Call;
  return warpwise::driver::at_any_time(name, [&](Call& call) { call.unsupported(name); });
}
