#include "simulator/api/cudart/conversions.hpp"

#include "simulator/device/memory/images.hpp"

namespace warpwise::cudart {

using namespace device;

CopyEnd slices_at(const cudaPitchedPtr& pitched, cudaPos at) {
  const size_t slice = pitched.pitch * pitched.ysize;
  return {pitched.ptr ? address_of(pitched.ptr) + at.z * slice + at.y * pitched.pitch + at.x : 0,
          pitched.pitch, slice};
}

std::vector<device::Handle> dependencies_of(device::Call& call, const cudaGraphNode_t* nodes,
                                            const cudaGraphEdgeData* edges, size_t count) {
  call.require(nodes != nullptr || count == 0, "the list of dependencies is null");
  for (size_t i = 0; edges && i < count; ++i) {
    if (edges[i].type != 0 || edges[i].from_port != 0)
      call.unsupported("programmatic dependencies between nodes");
  }
  return {nodes, nodes + count};
}

bool grants_access(device::Call& call, const cudaMemAccessDesc& access) {
  call.require(access.location.type != cudaMemLocationTypeInvalid, "location.type is not set");
  if (access.location.type != cudaMemLocationTypeDevice)
    call.unsupported("the host's access to stream-ordered memory");
  call.require(access.flags != cudaMemAccessFlagsProtRead,
               "access to stream-ordered memory cannot be read-only", device::Error::not_supported);
  return access.flags != cudaMemAccessFlagsProtNone;
}

CopyShape describe_3d_copy(Call& call, const cudaMemcpy3DParms& p) {
  call.require(!(p.srcArray && p.srcPtr.ptr) && !(p.dstArray && p.dstPtr.ptr),
               "one end has both an array and a pointer; zero the parameters first");
  // Where an array takes part, the width counts its texels.
  const cudaArray_t array = p.srcArray ? p.srcArray : p.dstArray;
  const size_t unit = array ? array_of(call, array).layout.texel_bytes() : 1;
  const CopySize size{p.extent.width * unit, p.extent.height, p.extent.depth};
  if (is_empty(size)) return {{}, {}, size};
  require_plausible_copy(call, {}, {}, {}, direction_of(p.kind));
  call.require((p.srcArray || p.srcPtr.ptr) && (p.dstArray || p.dstPtr.ptr),
               "one end has neither an array nor a pointer");
  const auto end = [&](cudaArray_t in, const cudaPitchedPtr& pitched, cudaPos at) {
    if (in) return in_array(call, in, {at.x * unit, at.y, at.z}, size);
    call.require(size.depth == 1 || size.height <= pitched.ysize,
                 "a cudaPitchedPtr's height is less than the extent's", Error::invalid_pitch_value);
    return slices_at(pitched, at);
  };
  const CopyShape shape{end(p.dstArray, p.dstPtr, p.dstPos), end(p.srcArray, p.srcPtr, p.srcPos),
                        size};
  require_plausible_copy(call, shape.to, shape.from, size, direction_of(p.kind));
  for (const auto& [pitched, at] : {std::pair(p.dstPtr, p.dstPos), std::pair(p.srcPtr, p.srcPos)}) {
    if (!pitched.ptr) continue;
    call.require(pitched.ysize == 0 || at.y + size.height <= pitched.ysize,
                 "the rows reach beyond a cudaPitchedPtr's height");
    call.require(pitched.pitch < size.width || at.x + size.width <= pitched.pitch,
                 "the rows reach beyond a cudaPitchedPtr's pitch");
  }
  return shape;
}

}  // namespace warpwise::cudart
