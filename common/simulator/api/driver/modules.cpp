// Loading device code. A module is a library that belongs to a context, and a kernel is a function.
#include <algorithm>

#include "simulator/api/cudart/load_options.hpp"
#include "simulator/api/driver/front.hpp"
#include "simulator/device/modules/libraries.hpp"

using namespace warpwise;
using namespace warpwise::device;
using namespace warpwise::driver;

namespace {

using cudart::LoadOptions;

// It is read from the file `path`, or else from `image`.
DeviceCode code_to_load(Call& call, bool has_result, const char* path, const void* image,
                        const LoadOptions& jit, const LoadOptions& loading = {}) {
  call.require(has_result, "the pointer for its result is null");
  call.require(path || image, "its code is null");
  require_known_options(call, jit, loading);
  DeviceCode code =
      path ? compile_code(call, read_code_file(call, path)) : compile_from_memory(call, image);
  limit_registers(code.ptx, most_registers(jit));
  write_jit_logs(jit, code.log);
  return code;
}

CUresult give_module(const char* name, CUmodule* module, const char* path, const void* image,
                     const LoadOptions& jit = {}) {
  return in_context(name, [&](Call& call) {
    call.give(module, load_module(call, code_to_load(call, module != nullptr, path, image, jit)));
  });
}

CUresult give_global(const char* function, CUdeviceptr* address, size_t* bytes, Handle handle,
                     const char* name, bool must_be_managed) {
  return in_context(function, [&](Call& call) {
    const Library& library = library_to_search(call, handle, name);
    call.require(address || bytes, "both pointers for its results are null");
    const events::Buffer& variable = find_variable(call, library, name, must_be_managed);
    if (address) *address = variable.address;
    if (bytes) *bytes = variable.size;
  });
}

CUresult count_kernels(const char* name, unsigned* count, Handle handle) {
  return after_init(name, [&](Call& call) {
    const Library& library = library_of(call, handle);
    call.give(count, kernels_in(library).size());
    warn_if_unusable(call, library);
  });
}

template <class KernelHandle>
CUresult list_kernels(const char* name, KernelHandle* handles, unsigned most, Handle library) {
  return after_init(name, [&](Call& call) {
    const std::vector<Handle> kernels = kernels_in(library_of(call, library));
    call.require(handles != nullptr, "the array for the handles is null, as an empty vector's is");
    for (std::size_t i = 0; i < std::min<std::size_t>(most, kernels.size()); ++i)
      handles[i] = static_cast<KernelHandle>(kernels[i]);
  });
}

}  // namespace

CUresult cuModuleLoad(CUmodule* module, const char* path) {
  return give_module(__func__, module, path, nullptr);
}

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  return give_module(__func__, module, nullptr, image);
}

CUresult cuModuleLoadFatBinary(CUmodule* module, const void* image) {
  return give_module(__func__, module, nullptr, image);
}

CUresult cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned count,
                            CUjit_option* options, void** values) {
  return give_module(__func__, module, nullptr, image, {options, values, count});
}

CUresult cuModuleUnload(CUmodule module) {
  return after_init(__func__, [&](Call& call) {
    call.require(library_of(call, module).context != nullptr, "the module is part of a library",
                 Error::not_permitted);
    unload_library(call, module);
  });
}

CUresult cuModuleGetLoadingMode(CUmoduleLoadingMode* mode) {
  return after_init(__func__, [&](Call& call) { call.give(mode, CU_MODULE_LAZY_LOADING); });
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
  return after_init(__func__, [&](Call& call) {
    call.give(function, find_kernel(library_to_search(call, module, name), name));
  });
}

CUresult cuModuleGetFunctionCount(unsigned* count, CUmodule module) {
  return count_kernels(__func__, count, module);
}

CUresult cuModuleEnumerateFunctions(CUfunction* functions, unsigned most, CUmodule module) {
  return list_kernels(__func__, functions, most, module);
}

CUresult cuModuleGetGlobal(CUdeviceptr* address, size_t* bytes, CUmodule module, const char* name) {
  return give_global(__func__, address, bytes, module, name, false);
}

CUresult cuLibraryLoadData(CUlibrary* library, const void* image, CUjit_option* jit_options,
                           void** jit_values, unsigned jit_count, CUlibraryOption* options,
                           void** values, unsigned count) {
  return after_init(__func__, [&](Call& call) {
    const DeviceCode code =
        code_to_load(call, library != nullptr, nullptr, image, {jit_options, jit_values, jit_count},
                     {options, values, count});
    call.give(library, load_library(call, code));
  });
}

CUresult cuLibraryLoadFromFile(CUlibrary* library, const char* path, CUjit_option* jit_options,
                               void** jit_values, unsigned jit_count, CUlibraryOption* options,
                               void** values, unsigned count) {
  return after_init(__func__, [&](Call& call) {
    const DeviceCode code =
        code_to_load(call, library != nullptr, path, nullptr, {jit_options, jit_values, jit_count},
                     {options, values, count});
    call.give(library, load_library(call, code));
  });
}

CUresult cuLibraryUnload(CUlibrary library) {
  return after_init(__func__, [&](Call& call) { unload_library(call, library); });
}

CUresult cuLibraryGetKernel(CUkernel* kernel, CUlibrary library, const char* name) {
  return after_init(__func__, [&](Call& call) {
    call.give(kernel, find_kernel(library_to_search(call, library, name), name));
  });
}

CUresult cuLibraryGetKernelCount(unsigned* count, CUlibrary library) {
  return count_kernels(__func__, count, library);
}

CUresult cuLibraryEnumerateKernels(CUkernel* kernels, unsigned most, CUlibrary library) {
  return list_kernels(__func__, kernels, most, library);
}

CUresult cuLibraryGetModule(CUmodule* module, CUlibrary library) {
  return in_context(__func__, [&](Call& call) {
    library_to_search(call, library, "");
    call.give(module, static_cast<Handle>(library));
  });
}

CUresult cuLibraryGetGlobal(CUdeviceptr* address, size_t* bytes, CUlibrary library,
                            const char* name) {
  return give_global(__func__, address, bytes, library, name, false);
}

CUresult cuLibraryGetManaged(CUdeviceptr* address, size_t* bytes, CUlibrary library,
                             const char* name) {
  return give_global(__func__, address, bytes, library, name, true);
}
