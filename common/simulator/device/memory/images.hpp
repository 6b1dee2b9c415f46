/// @file
/// CUDA arrays, texture objects and surface objects.
#pragma once

#include "simulator/device/call.hpp"
#include "simulator/machine/memory/memory.hpp"
#include "simulator/machine/textures/image.hpp"

namespace warpwise::device {

struct ArrayShape {
  /// The bits of `flags` that matter here. Both of CUDA's interfaces have these values.
  static constexpr unsigned kLayered = 1, kForSurface = 2, kCubemap = 4, kForGather = 8,
                            kKnown = 0xEF;

  std::uint64_t width = 0, height = 0, depth = 0;  ///< In texels. Unused dimensions are 0.
  unsigned flags = 0;
};

struct Array {
  machine::Allocation* allocation = nullptr;
  ArrayShape shape;
  machine::Image layout;
};

Array& array_of(Call& call, const void* handle);
/// Fails if no device could have such an array.
void require_sound_shape(Call& call, ArrayShape shape);
/// `texel` gives the channels and their type.
Handle create_array(Call& call, machine::Image texel, ArrayShape shape);
void free_array(Call& call, Handle handle);

/// Rows of ordinary device memory, seen as texels like `texel`. A card accepts rows that leave
/// their buffer. Here they are reported, and left out.
machine::Image view_of_memory(Call& call, machine::Image texel, const void* pointer,
                              std::uint64_t width, std::uint64_t height, std::uint64_t pitch);

/// Returns the handle by which kernels know the texture or the surface.
std::uint64_t create_image_object(Call& call, const machine::Image& image);
void destroy_image_object(Call& call, std::uint64_t handle);

}  // namespace warpwise::device
