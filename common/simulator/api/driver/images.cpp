// CUDA arrays, texture objects and surface objects.
#include "simulator/device/memory/images.hpp"

#include <algorithm>

#include "simulator/api/driver/front.hpp"

using namespace warpwise;
using namespace warpwise::device;
using namespace warpwise::driver;

namespace {

struct ChannelFormat {
  CUarray_format name;
  ptx::Type type;
};

constexpr ChannelFormat kChannelFormats[] = {
    {CU_AD_FORMAT_UNSIGNED_INT8, {ptx::Type::unsigned_int, 8}},
    {CU_AD_FORMAT_UNSIGNED_INT16, {ptx::Type::unsigned_int, 16}},
    {CU_AD_FORMAT_UNSIGNED_INT32, {ptx::Type::unsigned_int, 32}},
    {CU_AD_FORMAT_SIGNED_INT8, {ptx::Type::signed_int, 8}},
    {CU_AD_FORMAT_SIGNED_INT16, {ptx::Type::signed_int, 16}},
    {CU_AD_FORMAT_SIGNED_INT32, {ptx::Type::signed_int, 32}},
    {CU_AD_FORMAT_HALF, {ptx::Type::real, 16}},
    {CU_AD_FORMAT_FLOAT, {ptx::Type::real, 32}}};

machine::Image texel_in_format(Call& call, CUarray_format format, unsigned channels) {
  const auto* known = std::ranges::find(kChannelFormats, format, &ChannelFormat::name);
  if (known == std::end(kChannelFormats)) {
    call.require(format > CU_AD_FORMAT_FLOAT, "its format is not a CUarray_format");
    call.unsupported("compressed, planar and packed texel formats");
  }
  call.require(channels == 1 || channels == 2 || channels == 4,
               "a texel must have 1, 2 or 4 channels");
  return {.channels = static_cast<int>(channels), .channel_type = known->type};
}

CUDA_ARRAY3D_DESCRIPTOR descriptor_of(const Array& array) {
  const ptx::Type type = array.layout.channel_type;
  const auto* format = std::ranges::find_if(kChannelFormats, [&](const ChannelFormat& other) {
    return other.type.kind == type.kind && other.type.bits == type.bits;
  });
  return {array.shape.width,
          array.shape.height,
          array.shape.depth,
          format->name,
          static_cast<unsigned>(array.layout.channels),
          array.shape.flags};
}

void give_described_array(Call& call, CUarray* handle, const CUDA_ARRAY3D_DESCRIPTOR& wanted) {
  call.require(wanted.Width != 0, "its width is 0");  // The runtime allows that.
  call.require(handle != nullptr, "the pointer for its result is null");
  call.give(handle, create_array(call, texel_in_format(call, wanted.Format, wanted.NumChannels),
                                 {wanted.Width, wanted.Height, wanted.Depth, wanted.Flags}));
}

machine::Image view_of_resource(Call& call, const CUDA_RESOURCE_DESC& resource) {
  if (resource.resType == CU_RESOURCE_TYPE_ARRAY)
    return array_of(call, resource.res.array.hArray).layout;
  if (resource.resType == CU_RESOURCE_TYPE_PITCH2D) {
    const auto& rows = resource.res.pitch2D;
    return view_of_memory(call, texel_in_format(call, rows.format, rows.numChannels),
                          as_pointer(rows.devPtr), rows.width, rows.height, rows.pitchInBytes);
  }
  if (resource.resType != CU_RESOURCE_TYPE_LINEAR) call.unsupported("mipmapped arrays");
  const auto& line = resource.res.linear;
  const machine::Image texel = texel_in_format(call, line.format, line.numChannels);
  machine::Image image = view_of_memory(call, texel, as_pointer(line.devPtr),
                                        line.sizeInBytes / texel.texel_bytes(), 1, 0);
  image.is_linear_memory = true;
  return image;
}

void sample_as_described(Call& call, const CUDA_TEXTURE_DESC& sampling, machine::Image& image) {
  const auto has = [&](unsigned flag) { return (sampling.flags & flag) != 0; };
  if (has(CU_TRSF_SRGB)) call.unsupported("sRGB textures");
  // Unlike the runtime, the driver normalises short integers unless it is told not to.
  image.normalised_reads = !image.channel_type.is_real() && image.channel_type.bits < 32 &&
                           !has(CU_TRSF_READ_AS_INTEGER);
  if (image.is_linear_memory) return;
  image.filters = sampling.filterMode == CU_TR_FILTER_MODE_LINEAR &&
                  (image.channel_type.is_real() || image.normalised_reads);
  image.normalised_coordinates = has(CU_TRSF_NORMALIZED_COORDINATES);
  image.seamless = has(CU_TRSF_SEAMLESS_CUBEMAP);
  for (int axis = 0; axis < 3; ++axis)
    image.address_modes[axis] = static_cast<machine::AddressMode>(sampling.addressMode[axis]);
  std::ranges::copy(sampling.borderColor, image.border.begin());
}

}  // namespace

CUresult cuArrayCreate(CUarray* array, const CUDA_ARRAY_DESCRIPTOR* wanted) {
  return in_context(__func__, [&](Call& call) {
    call.require(wanted != nullptr, "its descriptor is null");
    give_described_array(
        call, array, {wanted->Width, wanted->Height, 0, wanted->Format, wanted->NumChannels, 0});
  });
}

CUresult cuArray3DCreate(CUarray* array, const CUDA_ARRAY3D_DESCRIPTOR* wanted) {
  return in_context(__func__, [&](Call& call) {
    call.require(wanted != nullptr, "its descriptor is null");
    give_described_array(call, array, *wanted);
  });
}

CUresult cuArrayGetDescriptor(CUDA_ARRAY_DESCRIPTOR* descriptor, CUarray array) {
  return in_context(__func__, [&](Call& call) {
    const CUDA_ARRAY3D_DESCRIPTOR whole = descriptor_of(array_of(call, array));
    call.require(whole.Depth == 0, "the array has three dimensions");
    call.give(descriptor,
              CUDA_ARRAY_DESCRIPTOR{whole.Width, whole.Height, whole.Format, whole.NumChannels});
  });
}

CUresult cuArray3DGetDescriptor(CUDA_ARRAY3D_DESCRIPTOR* descriptor, CUarray array) {
  return in_context(
      __func__, [&](Call& call) { call.give(descriptor, descriptor_of(array_of(call, array))); });
}

CUresult cuArrayDestroy(CUarray array) {
  return in_context(__func__, [&](Call& call) { free_array(call, array); });
}

CUresult cuTexObjectCreate(CUtexObject* texture, const CUDA_RESOURCE_DESC* resource,
                           const CUDA_TEXTURE_DESC* sampling, const CUDA_RESOURCE_VIEW_DESC* view) {
  return in_context(__func__, [&](Call& call) {
    call.require(resource != nullptr && sampling != nullptr, "an argument is null");
    if (view) call.unsupported("resource views");
    machine::Image image = view_of_resource(call, *resource);
    sample_as_described(call, *sampling, image);
    call.give(texture, create_image_object(call, image));
  });
}

CUresult cuSurfObjectCreate(CUsurfObject* surface, const CUDA_RESOURCE_DESC* resource) {
  return in_context(__func__, [&](Call& call) {
    call.require(resource != nullptr && resource->resType == CU_RESOURCE_TYPE_ARRAY,
                 "a surface needs a CUDA array");
    call.give(surface, create_image_object(call, view_of_resource(call, *resource)));
  });
}

CUresult cuTexObjectDestroy(CUtexObject texture) {
  return in_context(__func__, [&](Call& call) { destroy_image_object(call, texture); });
}

CUresult cuSurfObjectDestroy(CUsurfObject surface) {
  return in_context(__func__, [&](Call& call) { destroy_image_object(call, surface); });
}
