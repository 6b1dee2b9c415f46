#include "simulator/api/stand_ins/front.hpp"

#include "simulator/process/process.hpp"

namespace warpwise::stand_ins {
namespace {

// cuBLAS's header renames some functions, such as cublasSgemm to cublasSgemm_v2.
std::string written_name(std::string name) {
  constexpr std::string_view kVersion = "_v2";
  const std::size_t at = name.find(kVersion);
  if (name.starts_with("cublas") && at != std::string::npos) name.erase(at, kVersion.size());
  return name;
}

int call_library(decltype(device::perform)& perform, const Library& library, const char* name,
                 device::CallBody body) {
  process::Process& process = process::Process::get();
  const std::lock_guard lock(process.mutex);
  const std::string shown = written_name(name);
  device::Call call(process.system(), process.thread(), {shown.c_str(), library.error_name});
  const device::Error programs_error = call.thread.last_error;
  const device::Error error = perform(call, body);
  call.thread.last_error = programs_error;
  return status_of(library, error);
}

}  // namespace

int library_call(const Library& library, const char* name, device::CallBody body) {
  return call_library(device::perform, library, name, body);
}

int library_call_on_host(const Library& library, const char* name, device::CallBody body) {
  return call_library(device::perform_on_host, library, name, body);
}

}  // namespace warpwise::stand_ins

// Called by the generated function for each one of a library that its stand-in does not define.
extern "C" void warpwise_unsupported_in_library(const char* name, const char* library) {
  using namespace warpwise;
  constexpr stand_ins::Library kAny{[](device::Error) { return 1; }};
  stand_ins::library_call_on_host(kAny, name, [&](device::Call& call) {
    call.unsupported(std::string(call.name()) + ", a function of " + library);
  });
}
