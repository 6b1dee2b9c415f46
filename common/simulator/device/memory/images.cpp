#include "simulator/device/memory/images.hpp"

#include <fmt/format.h>

#include "simulator/device/graphs/capture.hpp"
#include "simulator/device/memory/allocations.hpp"
#include "simulator/device/streams/streams.hpp"
#include "simulator/device/system.hpp"
#include "simulator/wording/wording.hpp"

namespace warpwise::device {
namespace {

void require_possible_array(Call& call, ArrayShape shape) {
  const cards::Profile& profile = call.profile();
  const auto has = [&](unsigned flag) { return (shape.flags & flag) != 0; };
  call.require(!has(~ArrayShape::kKnown), "its flags are unknown");
  call.require(!has(ArrayShape::kForGather) || (shape.height != 0 && shape.depth == 0),
               "cudaArrayTextureGather needs an array of two dimensions");
  events::Dim limit = has(ArrayShape::kLayered) ? profile.layered_limit
                      : shape.depth != 0        ? profile.texture_3d_limit
                                                : profile.texture_2d_limit;
  if (has(ArrayShape::kCubemap)) limit.z = 6 * profile.layered_limit.z;
  const auto fits = [&](events::Dim most) {
    return shape.width <= most.x && shape.height <= most.y && shape.depth <= most.z;
  };
  // A plain volume may be deeper if it is narrower.
  if (shape.flags == 0 && shape.depth != 0 &&
      fits({limit.x / 2, limit.y / 2, profile.layered_limit.x}))
    return;
  call.require(fits(limit),
               fmt::format("such an array can be at most {} texels", wording::shape(limit)));
}

void warn_about_texture(Call& call, const char* kind, std::string message,
                        const events::Buffer* buffer = nullptr) {
  call.report({.kind = kind,
               .severity = report::Severity::warning,
               .message = std::move(message),
               .places = {buffer ? buffer->allocated : nullptr}});
}

// Leaves out the rows, or the end of the only row, that lie beyond the buffer.
void fit_into(Call& call, machine::Image& image, const events::Buffer& buffer) {
  const std::uint64_t room = buffer.address + buffer.size - image.address,
                      row = image.extent.x * std::uint64_t{image.texel_bytes()},
                      bytes = image.offset_of(0, image.extent.y - 1, 0) + row;
  if (image.extent.y > 1 && image.pitch < row) {
    warn_about_texture(
        call, "out-of-bounds",
        fmt::format("The rows of this texture are {} bytes wide, but its pitch is only {}, so they "
                    "overlap.\nThe width counts texels, and the pitch counts bytes.",
                    row, image.pitch),
        &buffer);
  } else if (bytes > room) {
    warn_about_texture(
        call, "out-of-bounds",
        fmt::format("This texture spans {} bytes, but only {} of them are in {}.\nA GPU accepts "
                    "that, and then fetches whatever follows the buffer. Correct the size of the "
                    "texture, or that of the allocation.",
                    bytes, room, wording::buffer_name(buffer)),
        &buffer);
  }
  if (bytes <= room) return;
  image.extent.y = row > room ? 1 : static_cast<std::uint32_t>((room - row) / image.pitch + 1);
  if (row > room) image.extent.x = static_cast<std::uint32_t>(room / image.texel_bytes());
}

}  // namespace

void require_sound_shape(Call& call, ArrayShape shape) {
  const bool is_layered = (shape.flags & ArrayShape::kLayered) != 0;
  call.require(
      shape.width != 0 && (is_layered ? shape.depth != 0 : shape.depth == 0 || shape.height != 0),
      "the array would be empty");
  call.require(
      (shape.flags & ArrayShape::kCubemap) == 0 ||
          (shape.width == shape.height && (is_layered ? shape.depth % 6 == 0 : shape.depth == 6)),
      "a cubemap needs six square faces");
}

Array& array_of(Call& call, const void* handle) {
  Array& array = call.system.arrays.at(call, handle);
  if (array.allocation->is_freed) call.system.arrays.refuse(call);  // By a reset of its device.
  return array;
}

Handle create_array(Call& call, machine::Image texel, ArrayShape shape) {
  forbid_if_unsafe_in_capture(call);
  require_possible_array(call, shape);
  const auto side = [](std::uint64_t length) {
    return static_cast<std::uint32_t>(std::max<std::uint64_t>(length, 1));
  };
  machine::Image layout = texel;
  layout.extent = {side(shape.width), side(shape.height), side(shape.depth)};
  layout.pitch = shape.width * layout.texel_bytes();
  machine::Allocation& allocation =
      allocate(call, events::BufferKind::array, layout.extent.count() * layout.texel_bytes());
  allocation.buffer.element_bytes = layout.texel_bytes();
  allocation.buffer.columns = layout.extent.x;
  layout.address = allocation.buffer.address;
  return call.system.arrays.add({&allocation, shape, layout});
}

void free_array(Call& call, Handle handle) {
  if (!handle) return;
  forbid_if_unsafe_in_capture(call);
  machine::Allocation& allocation = *array_of(call, handle).allocation;
  wait_for_device(call, call.device_number());
  call.system.free(allocation, call.place());
  call.system.arrays.remove(handle);
}

machine::Image view_of_memory(Call& call, machine::Image texel, const void* pointer,
                              std::uint64_t width, std::uint64_t height, std::uint64_t pitch) {
  constexpr std::uint64_t kAlignment = 512, kPitchAlignment = 32;
  machine::Image image = texel;
  image.address = address_of(pointer);
  image.extent = {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
  image.pitch = pitch;
  call.require(pointer != nullptr, "the pointer to its memory is null");
  call.require(
      image.address % kAlignment == 0 && pitch % kPitchAlignment == 0,
      "a texture must start at a multiple of 512 bytes, and its pitch must be a multiple of 32");
  const machine::Allocation* allocation = allocation_holding(call, pointer);
  if (!allocation) {
    warn_about_texture(
        call, "host-pointer",
        "This texture's pointer is not in memory that CUDA has allocated, so no kernel "
        "can fetch from it.\nCopy the data into a buffer from cudaMalloc, and give the texture "
        "that.");
  } else if (width != 0 && height != 0) {
    fit_into(call, image, allocation->buffer);
  }
  if (!allocation || image.extent.count() == 0) image.address = 0;
  return image;
}

std::uint64_t create_image_object(Call& call, const machine::Image& image) {
  const std::uint64_t handle = ++call.system.registry.latest_image;
  call.system.environment.images[handle] = image;
  return handle;
}

void destroy_image_object(Call& call, std::uint64_t handle) {
  call.require(handle == 0 || call.system.environment.images.erase(handle) != 0,
               "the object does not exist");
}

}  // namespace warpwise::device
