#include "simulator/api/cudart/kernel_attributes.hpp"

#include <fmt/format.h>

namespace warpwise::cudart {

cudaFuncAttributes attributes_of(const device::Kernel& kernel) {
  cudaFuncAttributes found{};
  found.sharedSizeBytes = kernel.static_shared_bytes;
  found.localSizeBytes = kernel.routine.local.size;
  found.maxThreadsPerBlock = kernel.max_threads();
  found.numRegs = kernel.registers();
  found.ptxVersion = kernel.symbol.module->parsed().architecture;
  found.binaryVersion = kernel.profile.architecture();
  found.maxDynamicSharedSizeBytes = static_cast<int>(kernel.dynamic_shared_limit());
  found.preferredShmemCarveout = kernel.state.carveout;
  return found;
}

void set_function_attribute(device::Call& call, const void* function, int attribute, int value) {
  call.require(attribute >= cudaFuncAttributeMaxDynamicSharedMemorySize,
               "that attribute cannot be set");
  const device::Kernel kernel(call, function);
  if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) {
    call.require(value >= -1 && value <= 100,
                 "the carveout is not a percentage from 0 to 100, or -1 for the default");
    kernel.state.carveout = value;
    return;
  }
  if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize)
    call.unsupported("thread block clusters");
  allow_dynamic_shared(call, kernel, value);
}

bool asks_for_cooperation(device::Call& call, int attribute, int value) {
  switch (attribute) {
    case cudaLaunchAttributeCooperative:
      return value != 0;
    case cudaLaunchAttributeIgnore:
    case cudaLaunchAttributeAccessPolicyWindow:
    case cudaLaunchAttributePriority:
    case cudaLaunchAttributeProgrammaticStreamSerialization:
      return false;  // These only allow the hardware to be faster.
    default:
      call.unsupported(fmt::format("the launch attribute {}", attribute));
  }
}

}  // namespace warpwise::cudart
