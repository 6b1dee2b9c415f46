/// @file
/// Arrays, textures and surfaces. Each step destroys what it creates.
#pragma once

#include <algorithm>

#include "memory_steps.hpp"

inline cudaChannelFormatDesc a_format() {
  constexpr auto kFloat = cudaChannelFormatKindFloat, kUnsigned = cudaChannelFormatKindUnsigned;
  return mostly<cudaChannelFormatDesc>(
      {{32, 0, 0, 0, kFloat}, {8, 8, 8, 8, kUnsigned}, {32, 0, 0, 0, cudaChannelFormatKindSigned}},
      {{32, 32, 32, 0, kFloat},
       {64, 0, 0, 0, kFloat},
       {8, 0, 0, 0, kFloat},
       {16, 0, 0, 0, kFloat},
       {8, 16, 0, 0, kUnsigned},
       {0, 0, 0, 0, kUnsigned},
       {32, 0, 0, 0, cudaChannelFormatKindNone}});
}

inline void show_format(cudaChannelFormatDesc f) { show(f.x, f.y, f.z, f.w, f.f); }

// With a pitch of 0, the runtime crashes.
inline size_t a_pitch_for_array() { return std::max<size_t>(a_pitch(), 8); }

inline void copy_with(Named<cudaArray_t> array) {
  one_in(2) ? CALL(cudaMemcpy2DToArray, array, mostly<size_t>({0}, {2, 4, 64}),
                   mostly<size_t>({0}, {1, 9}), host_memory(), a_pitch_for_array(), a_width(),
                   a_height(), mostly_kind(1))
            : CALL(cudaMemcpy2DFromArray, device_memory(), a_pitch_for_array(), array,
                   mostly<size_t>({0}, {2, 4, 64}), mostly<size_t>({0}, {1, 9}), a_width(),
                   a_height(), mostly_kind(3));
}

inline void create_texture(const cudaResourceDesc& resource) {
  cudaTextureDesc how{};
  how.addressMode[0] = static_cast<cudaTextureAddressMode>(any({0, 1, 2, 3}));
  how.filterMode = static_cast<cudaTextureFilterMode>(any({0, 0, 1}));
  how.readMode = static_cast<cudaTextureReadMode>(any({0, 0, 1}));
  how.normalizedCoords = any({0, 1});
  cudaTextureObject_t texture = 0;
  const bool done = CALL(cudaCreateTextureObject, &texture, mostly_at(resource), mostly_at(how),
                         static_cast<cudaResourceViewDesc*>(nullptr));
  show(resource.resType, how.addressMode[0], how.filterMode, how.readMode, how.normalizedCoords);
  if (done) show(cudaDestroyTextureObject(texture));
}

inline void use_and_free(Named<cudaArray_t> array) {
  cudaResourceDesc resource{};
  resource.res.array.array = array.value;
  cudaSurfaceObject_t surface = 0;
  if (one_in(2)) {
    copy_with(array);
  } else if (one_in(2)) {
    create_texture(resource);
  } else if (CALL(cudaCreateSurfaceObject, &surface, mostly_at(resource))) {
    show(cudaDestroySurfaceObject(surface));
  }
  CALL(cudaFreeArray, array);
}

inline size_t an_array_side() { return mostly<size_t>({16, 32}, {0, 1, 6, 131073}); }

inline Steps image_steps() {
  return {
      [] {
        Named<cudaArray_t> array{nullptr, "array"};
        const cudaChannelFormatDesc format = a_format();
        CALL(cudaMallocArray, mostly_at(array.value), mostly_at(format), an_array_side(),
             an_array_side(), mostly({0U, 2U}, {1U, 4U, 8U, 0x1000U}));
        show_format(format);
        use_and_free(array);
      },
      [] {
        Named<cudaArray_t> array{nullptr, "array"};
        const cudaChannelFormatDesc format = a_format();
        const cudaExtent size{an_array_side(), an_array_side(),
                              mostly<size_t>({0, 2, 6}, {12, 2049, 16385})};
        const unsigned flags = mostly({0U, 1U, 2U}, {4U, 5U, 8U, 0x1000U});
        CALL(cudaMalloc3DArray, mostly_at(array.value), mostly_at(format), size, flags);
        show_format(format);
        use_and_free(array);
      },
      [] {
        const Pointer memory = memory_to_fill();
        cudaResourceDesc resource{cudaResourceTypeLinear};
        resource.res.linear = {memory.value, a_format(), bytes_to_copy()};
        create_texture(resource);
        show(memory, resource.res.linear.sizeInBytes);
        show_format(resource.res.linear.desc);
      },
      [] {
        const Pointer memory = memory_to_fill();
        cudaResourceDesc resource{cudaResourceTypePitch2D};
        const auto& rows =
            resource.res.pitch2D = {memory.value, a_format(), a_width() / 4, a_height(), a_pitch()};
        create_texture(resource);
        show(memory, rows.width, rows.height, rows.pitchInBytes);
        show_format(rows.desc);
      },
  };
}
