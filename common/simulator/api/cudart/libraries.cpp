// Loading device code at run time.
#include <algorithm>

#include "simulator/api/cudart/front.hpp"
#include "simulator/api/cudart/load_options.hpp"
#include "simulator/device/modules/libraries.hpp"

using namespace warpwise;
using namespace warpwise::cudart;
using namespace warpwise::device;

namespace {

// `compile` gives the DeviceCode, once the other arguments are known to be good.
template <class Compile>
void give_library(Call& call, cudaLibrary_t* handle, const LoadOptions& jit,
                  const LoadOptions& loading, Compile compile) {
  call.require(handle != nullptr, "the pointer for its result is null");
  require_known_options(call, jit, loading);
  DeviceCode code = compile();
  limit_registers(code.ptx, most_registers(jit));
  write_jit_logs(jit, code.log);
  call.give(handle, load_library(call, code));
}

cudaError_t give_variable(const char* function, void** address, size_t* bytes, cudaLibrary_t handle,
                          const char* name, bool must_be_managed) {
  return api(function, [&](Call& call) {
    const Library& library = library_to_search(call, handle, name);
    call.require(address || bytes, "both pointers for its results are null");
    const events::Buffer& variable = find_variable(call, library, name, must_be_managed);
    if (address) *address = reinterpret_cast<void*>(variable.address);
    if (bytes) *bytes = variable.size;
  });
}

}  // namespace

cudaError_t cudaLibraryLoadData(cudaLibrary_t* library, const void* code,
                                cudaJitOption* jit_options, void** jit_values, unsigned jit_count,
                                cudaLibraryOption* options, void** values, unsigned count) {
  return api(__func__, [&](Call& call) {
    call.require(code != nullptr, "its code is null");
    give_library(call, library, {jit_options, jit_values, jit_count}, {options, values, count},
                 [&] { return compile_from_memory(call, code); });
  });
}

cudaError_t cudaLibraryLoadFromFile(cudaLibrary_t* library, const char* path,
                                    cudaJitOption* jit_options, void** jit_values,
                                    unsigned jit_count, cudaLibraryOption* options, void** values,
                                    unsigned count) {
  return api(__func__, [&](Call& call) {
    const std::string code = read_code_file(call, path);
    give_library(call, library, {jit_options, jit_values, jit_count}, {options, values, count},
                 [&] { return compile_code(call, code); });
  });
}

cudaError_t cudaLibraryUnload(cudaLibrary_t library) {
  return api(__func__, [&](Call& call) { unload_library(call, library); });
}

cudaError_t cudaLibraryGetKernelCount(unsigned* count, cudaLibrary_t handle) {
  return api(__func__, [&](Call& call) {
    const Library& library = library_of(call, handle);
    call.give(count, kernels_in(library).size());
    warn_if_unusable(call, library);
  });
}

cudaError_t cudaLibraryEnumerateKernels(cudaKernel_t* handles, unsigned most,
                                        cudaLibrary_t library) {
  return api(__func__, [&](Call& call) {
    const std::vector<Handle> kernels = kernels_in(library_of(call, library));
    call.require(handles != nullptr, "the array for the handles is null, as an empty vector's is");
    for (std::size_t i = 0; i < std::min<std::size_t>(most, kernels.size()); ++i)
      handles[i] = static_cast<cudaKernel_t>(kernels[i]);
  });
}

cudaError_t cudaLibraryGetKernel(cudaKernel_t* handle, cudaLibrary_t library, const char* name) {
  return api(__func__, [&](Call& call) {
    call.give(handle, find_kernel(library_to_search(call, library, name), name));
  });
}

cudaError_t cudaLibraryGetGlobal(void** address, size_t* bytes, cudaLibrary_t library,
                                 const char* name) {
  return give_variable(__func__, address, bytes, library, name, false);
}

cudaError_t cudaLibraryGetManaged(void** address, size_t* bytes, cudaLibrary_t library,
                                  const char* name) {
  return give_variable(__func__, address, bytes, library, name, true);
}
