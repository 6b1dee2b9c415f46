// CUDA arrays, texture objects and surface objects.
#include <algorithm>

#include "simulator/api/cudart/front.hpp"
#include "simulator/device/graphs/capture.hpp"
#include "simulator/device/memory/images.hpp"

using namespace warpwise;
using namespace warpwise::cudart;
using namespace warpwise::device;

namespace {

machine::Image texel_layout(Call& call, const cudaChannelFormatDesc& format) {
  if (format.f > cudaChannelFormatKindNone)
    call.unsupported("compressed, planar and packed texel formats");
  machine::Image image{.channels = format.y == 0 ? 1 : format.z == 0 ? 2 : 4};
  const std::array bits = {format.x, format.y, format.z, format.w};
  bool is_valid = format.f != cudaChannelFormatKindNone &&
                  (format.x == 16 || format.x == 32 ||
                   (format.x == 8 && format.f != cudaChannelFormatKindFloat));
  for (int channel = 0; channel < 4; ++channel)
    is_valid &= bits[channel] == (channel < image.channels ? format.x : 0);
  call.require(is_valid, "a texel must be 1, 2 or 4 equal channels of 8, 16 or 32 bits",
               as_error(cudaErrorInvalidChannelDescriptor));
  image.channel_type = {format.f == cudaChannelFormatKindFloat    ? ptx::Type::real
                        : format.f == cudaChannelFormatKindSigned ? ptx::Type::signed_int
                                                                  : ptx::Type::unsigned_int,
                        static_cast<std::uint8_t>(format.x)};
  return image;
}

cudaChannelFormatDesc format_of(const machine::Image& image) {
  const ptx::Type type = image.channel_type;
  const auto bits = [&](int channel) { return channel < image.channels ? type.bits : 0; };
  return {bits(0), bits(1), bits(2), bits(3),
          type.is_real()                       ? cudaChannelFormatKindFloat
          : type.kind == ptx::Type::signed_int ? cudaChannelFormatKindSigned
                                               : cudaChannelFormatKindUnsigned};
}

static_assert(ArrayShape::kLayered == cudaArrayLayered && ArrayShape::kCubemap == cudaArrayCubemap);

void give_array(Call& call, cudaArray_t* handle, const cudaChannelFormatDesc* format,
                cudaExtent extent, unsigned flags) {
  call.require(handle != nullptr && format != nullptr, "an argument is null");
  const ArrayShape shape{extent.width, extent.height, extent.depth, flags};
  require_sound_shape(call, shape);
  call.give(handle, create_array(call, texel_layout(call, *format), shape));
}

machine::Image texel_of(Call& call, const cudaResourceDesc& resource) {
  if (resource.resType == cudaResourceTypeArray)
    return array_of(call, resource.res.array.array).layout;
  if (resource.resType == cudaResourceTypeMipmappedArray) call.unsupported("mipmapped arrays");
  call.require(
      resource.resType == cudaResourceTypeLinear || resource.resType == cudaResourceTypePitch2D,
      "its resType is unknown");
  return texel_layout(call, resource.resType == cudaResourceTypeLinear ? resource.res.linear.desc
                                                                       : resource.res.pitch2D.desc);
}

void require_readable(Call& call, const cudaTextureDesc& sampling, ptx::Type channel) {
  const bool normalises = sampling.readMode == cudaReadModeNormalizedFloat,
             can_normalise = !channel.is_real() && channel.bits < 32;
  call.require(sampling.filterMode != cudaFilterModeLinear || channel.is_real() ||
                   (normalises && can_normalise),
               "linear filtering needs reads that give floats", Error::invalid_filter_setting);
  call.require(!normalises || can_normalise,
               "only 8- and 16-bit integers can be read as normalised floats",
               Error::invalid_norm_setting);
}

machine::Image view_of(Call& call, const cudaResourceDesc& resource) {
  const machine::Image texel = texel_of(call, resource);
  if (resource.resType == cudaResourceTypeArray) return texel;
  if (resource.resType == cudaResourceTypePitch2D) {
    const auto& rows = resource.res.pitch2D;
    return view_of_memory(call, texel, rows.devPtr, rows.width, rows.height, rows.pitchInBytes);
  }
  const auto& line = resource.res.linear;
  machine::Image image =
      view_of_memory(call, texel, line.devPtr, line.sizeInBytes / texel.texel_bytes(), 1, 0);
  image.is_linear_memory = true;
  return image;
}

void apply_sampling(Call& call, const cudaTextureDesc& sampling, machine::Image& image) {
  if (sampling.sRGB != 0) call.unsupported("sRGB textures");
  image.normalised_reads = sampling.readMode == cudaReadModeNormalizedFloat;
  if (image.is_linear_memory) return;
  image.filters = sampling.filterMode == cudaFilterModeLinear;
  image.normalised_coordinates = sampling.normalizedCoords != 0;
  image.seamless = sampling.seamlessCubemap != 0;
  for (int axis = 0; axis < 3; ++axis)
    image.address_modes[axis] = static_cast<machine::AddressMode>(sampling.addressMode[axis]);
  std::ranges::copy(sampling.borderColor, image.border.begin());
}

cudaError_t destroy_image(const char* name, std::uint64_t handle) {
  return api(name, [&](Call& call) { destroy_image_object(call, handle); });
}

}  // namespace

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                            cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width,
                            size_t height, unsigned flags) {
  return api(__func__,
             [&](Call& call) { give_array(call, array, format, {width, height, 0}, flags); });
}

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* format,
                              cudaExtent extent, unsigned flags) {
  return api(__func__, [&](Call& call) { give_array(call, array, format, extent, flags); });
}

cudaError_t cudaFreeArray(cudaArray_t handle) {
  return api(__func__, [&](Call& call) { free_array(call, handle); });
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* format, cudaExtent* extent, unsigned* flags,
                             cudaArray_t handle) {
  return api(__func__, [&](Call& call) {
    const Array& array = array_of(call, handle);
    if (format) *format = format_of(array.layout);
    if (extent) *extent = {array.shape.width, array.shape.height, array.shape.depth};
    if (flags) *flags = array.shape.flags;
  });
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array) {
  return api(__func__,
             [&](Call& call) { call.give(format, format_of(array_of(call, array).layout)); });
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* texture, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* sampling,
                                    const cudaResourceViewDesc* view) {
  return api(__func__, [&](Call& call) {
    call.require(resource != nullptr, "its cudaResourceDesc is null");
    call.require(sampling != nullptr, "its cudaTextureDesc is null",
                 Error::invalid_resource_handle);
    if (view) call.unsupported("resource views");
    require_readable(call, *sampling, texel_of(call, *resource).channel_type);
    forbid_if_unsafe_in_capture(call);
    machine::Image image = view_of(call, *resource);
    apply_sampling(call, *sampling, image);
    call.give(texture, create_image_object(call, image));
  });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* surface,
                                    const cudaResourceDesc* resource) {
  return api(__func__, [&](Call& call) {
    call.require(resource != nullptr && resource->resType == cudaResourceTypeArray,
                 "a surface needs a CUDA array");
    call.give(surface, create_image_object(call, view_of(call, *resource)));
  });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) {
  return destroy_image(__func__, texture);
}
cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface) {
  return destroy_image(__func__, surface);
}
