// Finding a function of the driver by its name, through the driver or through the runtime.
#include <dlfcn.h>

#include <charconv>

#include "simulator/api/cudart/front.hpp"
#include "simulator/api/driver/front.hpp"

using namespace warpwise;
using namespace warpwise::device;
using namespace warpwise::driver;

namespace {

// Each line has a symbol and the CUDA version that brought it. A function's oldest comes first.
constexpr std::string_view kVersions = "\n"
#include "simulator/api/driver/versions.inc"
    ;

// The program may have a variable of the same name, so only the simulator is searched.
void* own_function(const std::string& symbol) {
  static void* const simulator = [] {
    Dl_info own{};
    dladdr(reinterpret_cast<void*>(&own_function), &own);
    return dlopen(own.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  }();
  return dlsym(simulator, symbol.c_str());
}

CUdriverProcAddressQueryResult find_entry_point(Call& call, const char* name, void** function,
                                                int version, std::uint64_t flags) {
  call.require(name != nullptr, "the name is null");
  // Bindings ask for all that they know, and do without what is too new.
  if (version > CUDA_VERSION) Call::fail(Error::invalid_value);
  call.require(flags <= CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM, "its flags are unknown");
  call.give(function, nullptr);
  const bool is_per_thread = flags == CU_GET_PROC_ADDRESS_DEFAULT
                                 ? call.thread.own_stream_is_default
                                 : flags == CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM;
  auto status = CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
  const std::string start = std::string("\n") + name;
  for (size_t at = kVersions.find(start); at != kVersions.npos;
       at = kVersions.find(start, at + 1)) {
    const std::string_view line = kVersions.substr(at + 1), symbol = line.substr(0, line.find(' '));
    if (symbol.substr(0, symbol.find('_')) != name) continue;
    int since = 0;
    std::from_chars(line.data() + symbol.size() + 1, line.data() + line.size(), since);
    if (since <= version && (is_per_thread || symbol.find("_pt") == symbol.npos))
      *function = own_function(std::string(symbol));
    status = *function ? CU_GET_PROC_ADDRESS_SUCCESS : CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT;
  }
  return status;
}

}  // namespace

CUresult cuGetProcAddress(const char* name, void** function, int version, cuuint64_t flags,
                          CUdriverProcAddressQueryResult* status) {
  return at_any_time(__func__, [&](Call& call) {
    const auto found = find_entry_point(call, name, function, version, flags);
    if (status) *status = found;
  });
}

extern "C" CUresult first_cuGetProcAddress(const char*, void**, int,
                                           cuuint64_t) asm("cuGetProcAddress");
CUresult first_cuGetProcAddress(const char* name, void** function, int version, cuuint64_t flags) {
  const CUresult result = cuGetProcAddress(name, function, version, flags, nullptr);
  return result == CUDA_SUCCESS && !*function ? CUDA_ERROR_NOT_FOUND : result;
}

// The runtime's flags and results have the driver's numbers.
cudaError_t cudaGetDriverEntryPointByVersion(const char* name, void** function, unsigned version,
                                             unsigned long long flags,
                                             cudaDriverEntryPointQueryResult* status) {
  return cudart::api("cudaGetDriverEntryPoint", [&](Call& call) {
    const auto found = find_entry_point(call, name, function, static_cast<int>(version), flags);
    if (status) call.give(status, found);
  });
}

cudaError_t cudaGetDriverEntryPoint(const char* name, void** function, unsigned long long flags,
                                    cudaDriverEntryPointQueryResult* status) {
  return cudaGetDriverEntryPointByVersion(name, function, CUDART_VERSION, flags, status);
}
