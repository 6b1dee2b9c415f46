// The entry points that nvcc's generated code calls; the toolkit's crt/host_runtime.h declares
// them.
#include "simulator/api/cudart/front.hpp"
#include "simulator/device/modules/variables.hpp"
#include "simulator/device/system.hpp"
#include "simulator/process/process.hpp"

using namespace warpwise::cudart;
using namespace warpwise::device;
using warpwise::process::Process;

namespace {

// What nvcc hands to __cudaRegisterFatBinary.
struct FatbinWrapper {
  int magic;
  int version;
  const void* fatbin;
  const void* const* linked_fatbins;  // After device linking: each unit's own, and then null.
};

std::vector<const void*> fatbins_of(const FatbinWrapper& wrapper) {
  constexpr int kLinkedVersion = 2;
  std::vector<const void*> fatbins;
  if (wrapper.version == kLinkedVersion && wrapper.linked_fatbins != nullptr) {
    for (const auto* unit = wrapper.linked_fatbins; *unit != nullptr; ++unit)
      fatbins.push_back(*unit);
  }
  if (fatbins.empty()) fatbins.push_back(wrapper.fatbin);
  return fatbins;
}

Module* module_of(void** handle) { return reinterpret_cast<Module*>(handle); }

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {

void** __cudaRegisterFatBinary(void* wrapper) {
  const std::lock_guard lock(Process::get().mutex);
  const System& system = Process::get().system();  // From here on, a crash is a finding.
  return reinterpret_cast<void**>(&Process::get().registry.modules.emplace_back(
      fatbins_of(*static_cast<FatbinWrapper*>(wrapper)), system.profile().architecture()));
}

// A module is read when it is first used, and stays for as long as the program runs.
void __cudaRegisterFatBinaryEnd(void** /*handle*/) {}
void __cudaUnregisterFatBinary(void** /*handle*/) {}

void __cudaRegisterFunction(void** handle, const char* host_function, char* /*device_function*/,
                            const char* name, int /*thread_limit*/, uint3* /*thread*/,
                            uint3* /*block*/, dim3* /*block_size*/, dim3* /*grid_size*/,
                            int* /*warp_size*/) {
  const std::lock_guard lock(Process::get().mutex);
  Process::get().registry.kernels[host_function] = {module_of(handle), name};
}

void __cudaRegisterVar(void** handle, char* host_variable, char* /*device_address*/,
                       const char* name, int /*is_extern*/, size_t size, int /*is_constant*/,
                       int /*is_global*/) {
  const std::lock_guard lock(Process::get().mutex);
  Process::get().registry.variables[host_variable] = {module_of(handle), name, size};
}

void __cudaRegisterManagedVar(void** handle, void** host_pointer, char* /*device_address*/,
                              const char* name, int /*is_extern*/, size_t /*size*/,
                              int /*is_constant*/, int /*is_global*/) {
  const std::lock_guard lock(Process::get().mutex);
  module_of(handle)->managed_pointers.emplace_back(name, host_pointer);
}

char __cudaInitModule(void** handle) {
  const auto load = [&](Call& call) { load_managed_variables(call, *module_of(handle)); };
  return host_api("loading a managed variable", load) == cudaSuccess ? 1 : 0;
}

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier)
