// How much memory a device holds for its graphs.
#include "simulator/api/cudart/front.hpp"
#include "simulator/device/graphs/graph_memory.hpp"

using namespace warpwise;
using namespace warpwise::cudart;
using namespace warpwise::device;

namespace {

std::uint64_t& graph_bytes(Call& call, GraphMemory& memory, cudaGraphMemAttributeType attribute) {
  if (attribute == cudaGraphMemAttrUsedMemHigh) return memory.peak_used_bytes;
  if (attribute == cudaGraphMemAttrReservedMemHigh) return memory.peak_reserved_bytes;
  call.require(attribute == cudaGraphMemAttrUsedMemCurrent ||
                   attribute == cudaGraphMemAttrReservedMemCurrent,
               "there is no such attribute");
  return memory.held_bytes;
}

}  // namespace

cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute,
                                           void* value) {
  return api(__func__, [&](Call& call) {
    call.give(static_cast<std::uint64_t*>(value),
              graph_bytes(call, graph_memory_of(call, device), attribute));
  });
}

cudaError_t cudaDeviceSetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute,
                                           void* value) {
  return api(__func__, [&](Call& call) {
    GraphMemory& memory = graph_memory_of(call, device);
    std::uint64_t& bytes = graph_bytes(call, memory, attribute);
    call.require(&bytes != &memory.held_bytes, "the attribute can only be read");
    call.require(value && *static_cast<std::uint64_t*>(value) == 0,
                 "a peak can only be reset to 0");
    bytes = memory.held_bytes;
  });
}

cudaError_t cudaDeviceGraphMemTrim(int device) {
  return api(__func__, [&](Call& call) {
    GraphMemory& memory = graph_memory_of(call, device);
    memory.held_bytes = memory.live_bytes;
  });
}
