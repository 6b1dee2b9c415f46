/// @file
/// Allocations, copies and memsets.
#pragma once

#include "objects.hpp"

inline size_t bytes_to_allocate() {
  return mostly<size_t>({1, 256, 5000}, {0, kTooMuch, ~size_t{0}});
}

inline void keep_allocation(bool succeeded, void* pointer) {
  Pointer& slot = slot_in(objects.allocations);
  if (succeeded) replace(slot, pointer, objects.old_allocations);
  if (succeeded) show(pointer);
}

template <class Free>
void free_with(Free free) {
  Pointer odd = any<Pointer>({{buffers.pageable, "pageable"},
                              {buffers.first + 4000, "first+4000"},
                              {buffers.to_register, "to_register"}});
  Pointer& slot = one_in(8) ? odd : slot_in(objects.allocations);
  if (free(slot)) slot.value = nullptr;
}

inline Pointer memory_to_ask_about() {
  if (one_in(2)) return slot_in(objects.allocations);
  return one_in(2) ? any_memory() : Pointer{buffers.to_register, "to_register"};
}

inline Pointer memory_to_register() {
  return mostly<Pointer>({{buffers.to_register, "to_register"}},
                         {{buffers.to_register + 100, "to_register+100"},
                          {buffers.to_register + 8192, "to_register+8192"},
                          {buffers.first, "first"},
                          {nullptr, ""}});
}

inline void allocate_in_stream() {
  void* pointer = nullptr;
  const bool done = CALL(cudaMallocAsync, mostly_at(pointer), bytes_to_allocate(), a_stream());
  keep_allocation(done, pointer);
}

inline void free_in_stream() {
  free_with([](Pointer pointer) { return CALL(cudaFreeAsync, pointer, a_stream()); });
}

inline Steps allocation_steps() {
  return {
      allocate_in_stream,
      free_in_stream,
      [] {
        void* pointer = nullptr;
        const bool done = CALL(cudaMalloc, mostly_at(pointer), bytes_to_allocate());
        keep_allocation(done, pointer);
      },
      [] {
        void* pointer = nullptr;
        const bool done = CALL(cudaHostAlloc, mostly_at(pointer), bytes_to_allocate(),
                               mostly({0U, 1U, 2U, 4U}, {7U, 8U, 0x80U}));
        keep_allocation(done, pointer);
      },
      [] {
        void* pointer = nullptr;
        size_t pitch = 1;
        const bool done = CALL(cudaMallocPitch, mostly_at(pointer), mostly_at(pitch),
                               bytes_to_allocate(), mostly<size_t>({1, 3}, {0, kTooMuch}));
        keep_allocation(done, pointer);
        if (done) show(pitch);
      },
      [] { free_with([](Pointer pointer) { return CALL(cudaFree, pointer); }); },
      [] { free_with([](Pointer pointer) { return CALL(cudaFreeHost, pointer); }); },
      [] {
        CALL(cudaHostRegister, memory_to_register(), mostly<size_t>({64, 4096}, {0, 10000}),
             mostly({0U, 1U, 2U}, {3U, 0x40U}));
      },
      [] { CALL(cudaHostUnregister, one_in(8) ? any_memory() : memory_to_register()); },
      [] {
        void* pointer = nullptr;
        CALL(cudaHostGetDevicePointer, mostly_at(pointer), memory_to_ask_about(),
             mostly({0U}, {1U}));
      },
      [] {
        unsigned flags = 0;
        // On a card, cudaHostAllocPortable is that of the block that small allocations share.
        if (CALL(cudaHostGetFlags, mostly_at(flags), memory_to_ask_about()))
          show(flags & ~cudaHostAllocPortable);
      },
      [] {
        cudaPointerAttributes found{};
        if (CALL(cudaPointerGetAttributes, mostly_at(found), memory_to_ask_about()))
          show(found.type, found.device, found.devicePointer, found.hostPointer);
      },
      [] {
        size_t free = 0, total = 0;
        CALL(cudaMemGetInfo, mostly_at(free), mostly_at(total));
      },
  };
}

inline size_t bytes_to_copy() { return mostly<size_t>({1, 64, 96}, {0, 97, 4096, 4097, 8192}); }
inline size_t a_pitch() { return mostly<size_t>({64, 128}, {0, 8, 17, 4096}); }
inline size_t a_width() { return mostly<size_t>({16, 64}, {0, 100, 5000}); }
inline size_t a_height() { return mostly<size_t>({1, 2}, {0, 3}); }
// A card lets an asynchronous copy lie wholly in whatever variable follows, and crashes if it
// starts far away, so none does either.
inline size_t an_offset() { return mostly<size_t>({0, 16}, {200, 255, 250, ~size_t{0}}); }

inline cudaMemcpyKind mostly_kind(int right) {
  return static_cast<cudaMemcpyKind>(mostly({right, right, 4}, {0, 1, 2, 3, 7}));
}

struct Copy {
  Pointer to, from;
  cudaMemcpyKind kind;
};

inline Copy a_copy() {
  const int kind = any({0, 1, 1, 2, 2, 3});
  return {(kind & 1) != 0 ? device_memory() : host_memory(),
          (kind & 2) != 0 ? device_memory() : host_memory(), mostly_kind(kind)};
}

inline Pointer memory_to_fill() { return one_in(4) ? host_memory() : device_memory(); }

inline Named<const void*> a_symbol() {
  return one_in(12) ? any<Named<const void*>>({{nullptr, ""}, {buffers.first, "first"}})
                    : Named<const void*>{variable, "variable"};
}

inline void copy_in_stream() {
  const Copy copy = a_copy();
  CALL(cudaMemcpyAsync, copy.to, copy.from, bytes_to_copy(), copy.kind, a_stream());
}

inline void fill_in_stream() {
  CALL(cudaMemsetAsync, memory_to_fill(), 1, bytes_to_copy(), a_stream());
}

inline void copy_in_three_dimensions() {
  const Copy copy = a_copy();
  cudaMemcpy3DParms p{};
  p.dstPtr = {copy.to.value, a_pitch(), 64, mostly<size_t>({2, 3}, {0, 1})};
  p.srcPtr = {copy.from.value, a_pitch(), 64, mostly<size_t>({2, 3}, {0, 1})};
  p.dstPos = {mostly<size_t>({0}, {8}), mostly<size_t>({0}, {1}), 0};
  p.extent = {a_width(), a_height(), a_height()};
  p.kind = copy.kind;
  CALL(cudaMemcpy3DAsync, mostly_at(p), a_stream());
  show(copy.to, p.dstPtr.pitch, p.dstPtr.ysize, p.dstPos.x, p.dstPos.y);
  show(copy.from, p.srcPtr.pitch, p.srcPtr.ysize);
  show(p.extent.width, p.extent.height, p.extent.depth, p.kind);
}

inline Steps copy_steps() {
  return {
      copy_in_stream,
      fill_in_stream,
      copy_in_three_dimensions,
      [] {
        const Copy copy = a_copy();
        CALL(cudaMemcpy, copy.to, copy.from, bytes_to_copy(), copy.kind);
      },
      [] {
        const Copy copy = a_copy();
        CALL(cudaMemcpy2D, copy.to, a_pitch(), copy.from, a_pitch(), a_width(), a_height(),
             copy.kind);
      },
      [] {
        const Copy copy = a_copy();
        CALL(cudaMemcpy2DAsync, copy.to, a_pitch(), copy.from, a_pitch(), a_width(), a_height(),
             copy.kind, a_stream());
      },
      [] {
        CALL(cudaMemcpyPeer, device_memory(), a_device(), device_memory(), a_device(),
             bytes_to_copy());
      },
      [] {
        CALL(cudaMemcpyPeerAsync, device_memory(), a_device(), device_memory(), a_device(),
             bytes_to_copy(), a_stream());
      },
      [] {
        CALL(cudaMemcpyToSymbol, a_symbol(), host_memory(), bytes_to_copy(), an_offset(),
             mostly_kind(1));
      },
      [] {
        CALL(cudaMemcpyToSymbolAsync, a_symbol(), device_memory(), bytes_to_copy(), an_offset(),
             mostly_kind(3), a_stream());
      },
      [] {
        CALL(cudaMemcpyFromSymbol, device_memory(), a_symbol(), bytes_to_copy(), an_offset(),
             mostly_kind(3));
      },
      [] {
        CALL(cudaMemcpyFromSymbolAsync, host_memory(), a_symbol(), bytes_to_copy(), an_offset(),
             mostly_kind(2), a_stream());
      },
      [] {
        size_t bytes = 0;
        if (CALL(cudaGetSymbolSize, &bytes, a_symbol())) show(bytes);
      },
      [] { CALL(cudaMemset, memory_to_fill(), 1, bytes_to_copy()); },
      [] { CALL(cudaMemset2D, memory_to_fill(), a_pitch(), 1, a_width(), a_height()); },
      [] {
        CALL(cudaMemset2DAsync, memory_to_fill(), a_pitch(), 1, a_width(), a_height(), a_stream());
      },
  };
}
