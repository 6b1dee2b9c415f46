// The many spellings of a copy and a memset.

#include <fmt/format.h>

#include "simulator/api/cudart/conversions.hpp"
#include "simulator/api/cudart/front.hpp"
#include "simulator/device/graphs/capture.hpp"
#include "simulator/device/memory/images.hpp"
#include "simulator/device/modules/variables.hpp"
#include "simulator/device/streams/streams.hpp"

using namespace warpwise;
using namespace warpwise::cudart;
using namespace warpwise::device;

namespace {

CopyEnd in_variable(Call& call, const void* symbol, size_t offset, size_t bytes,
                    cudaMemcpyKind kind, bool is_destination, AsyncStream stream) {
  const events::Buffer& variable = variable_at(call, symbol);
  // Only the synchronous functions look at the size first.
  if (stream) {
    require_direction(call, direction_of(kind), is_destination);
    capture_for_work(call, stream_of(call, *stream));
  }
  if (offset > variable.size) {
    call.fail(Error::invalid_value,
              {.kind = "bad-copy",
               .message = fmt::format("{} starts at byte {} of `{}`, which holds only {}.\nThe "
                                      "offset counts bytes, and comes after the size.",
                                      call.name(), offset, variable.name, variable.size)});
  }
  const CopyEnd end{variable.address + offset};
  require_within_buffer(call, end, {bytes}, is_destination ? "destination" : "source");
  require_direction(call, direction_of(kind), is_destination);
  return end;
}

// What is checked before a copy's place in its array. Returns whether there is anything to copy.
bool begin_array_copy(Call& call, cudaArray_const_t array, CopyEnd other, CopySize size,
                      cudaMemcpyKind kind, bool is_to_array, AsyncStream stream) {
  if (is_empty(size)) return false;
  const CopyEnd rows{.pitch = size.width};
  require_plausible_copy(call, is_to_array ? rows : other, is_to_array ? other : rows, size,
                         direction_of(kind));
  require_direction(call, direction_of(kind), is_to_array);
  array_of(call, array);
  capture_for_work(call, stream_of(call, stream.value_or(nullptr)));
  return true;
}

cudaError_t copy_to_variable(const char* name, const void* symbol, const void* from, size_t bytes,
                             size_t offset, cudaMemcpyKind kind, AsyncStream stream = {}) {
  return api(name, [&](Call& call) {
    if (bytes == 0) return;
    copy(call, in_variable(call, symbol, offset, bytes, kind, true, stream), rows_at(from), {bytes},
         direction_of(kind), stream);
  });
}

cudaError_t copy_from_variable(const char* name, void* to, const void* symbol, size_t bytes,
                               size_t offset, cudaMemcpyKind kind, AsyncStream stream = {}) {
  return api(name, [&](Call& call) {
    if (bytes == 0) return;
    copy(call, rows_at(to), in_variable(call, symbol, offset, bytes, kind, false, stream), {bytes},
         direction_of(kind), stream);
  });
}

cudaError_t copy_2d(const char* name, CopyEnd to, CopyEnd from, CopySize size, cudaMemcpyKind kind,
                    AsyncStream stream = {}) {
  return api(name, [&](Call& call) { copy(call, to, from, size, direction_of(kind), stream); });
}

cudaError_t copy_3d(const char* name, const cudaMemcpy3DParms* parameters,
                    AsyncStream stream = {}) {
  return api(name, [&](Call& call) {
    call.require(parameters != nullptr, "its parameters are null");
    const auto [to, from, size] = describe_3d_copy(call, *parameters);
    capture_for_work(call, stream_of(call, stream.value_or(nullptr)));  // Even if it is empty.
    copy(call, to, from, size, direction_of(parameters->kind), stream);
  });
}

cudaError_t copy_to_array(const char* name, cudaArray_t to, Position at, CopyEnd from,
                          CopySize size, cudaMemcpyKind kind, AsyncStream stream = {}) {
  return api(name, [&](Call& call) {
    if (!begin_array_copy(call, to, from, size, kind, true, stream)) return;
    copy(call, in_array(call, to, at, size), from, size, direction_of(kind), stream);
  });
}

cudaError_t copy_from_array(const char* name, CopyEnd to, cudaArray_const_t from, Position at,
                            CopySize size, cudaMemcpyKind kind, AsyncStream stream = {}) {
  return api(name, [&](Call& call) {
    if (!begin_array_copy(call, from, to, size, kind, false, stream)) return;
    copy(call, to, in_array(call, from, at, size), size, direction_of(kind), stream);
  });
}

cudaError_t set_bytes(const char* name, CopyEnd to, int value, CopySize size,
                      AsyncStream stream = {}) {
  return api(name, [&](Call& call) { fill(call, to, value, size, stream); });
}

}  // namespace

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return copy_2d(__func__, rows_at(to), rows_at(from), {bytes}, kind);
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return copy_2d(__func__, rows_at(to), rows_at(from), {bytes}, kind, stream);
}

cudaError_t cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device,
                           size_t bytes) {
  return api(__func__, [&](Call& call) {
    copy_between_devices(call, rows_at(to), to_device, rows_at(from), from_device, {bytes});
  });
}

cudaError_t cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device,
                                size_t bytes, cudaStream_t stream) {
  return api(__func__, [&](Call& call) {
    if (bytes == 0) return;
    call.require_device(to_device);
    call.require_device(from_device);
    forbid_if_capturing(call, stream_of(call, stream),
                        "it cannot be captured; cudaMemcpyAsync can, also between devices");
    copy(call, rows_at(to), rows_at(from), {bytes}, Direction::device_to_device, stream);
  });
}

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind) {
  return copy_2d(__func__, rows_at(to, to_pitch), rows_at(from, from_pitch), {width, height}, kind);
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  return copy_2d(__func__, rows_at(to, to_pitch), rows_at(from, from_pitch), {width, height}, kind,
                 stream);
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* parameters) {
  return copy_3d(__func__, parameters);
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* parameters, cudaStream_t stream) {
  return copy_3d(__func__, parameters, stream);
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch,
                                size_t width, size_t height, cudaMemcpyKind kind) {
  return copy_to_array(__func__, to, {x, y, 0}, rows_at(from, pitch), {width, height}, kind);
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from,
                                     size_t pitch, size_t width, size_t height, cudaMemcpyKind kind,
                                     cudaStream_t stream) {
  return copy_to_array(__func__, to, {x, y, 0}, rows_at(from, pitch), {width, height}, kind,
                       stream);
}

cudaError_t cudaMemcpy2DFromArray(void* to, size_t pitch, cudaArray_const_t from, size_t x,
                                  size_t y, size_t width, size_t height, cudaMemcpyKind kind) {
  return copy_from_array(__func__, rows_at(to, pitch), from, {x, y, 0}, {width, height}, kind);
}

cudaError_t cudaMemcpy2DFromArrayAsync(void* to, size_t pitch, cudaArray_const_t from, size_t x,
                                       size_t y, size_t width, size_t height, cudaMemcpyKind kind,
                                       cudaStream_t stream) {
  return copy_from_array(__func__, rows_at(to, pitch), from, {x, y, 0}, {width, height}, kind,
                         stream);
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t to_x, size_t to_y,
                                     cudaArray_const_t from, size_t from_x, size_t from_y,
                                     size_t width, size_t height, cudaMemcpyKind kind) {
  return api(__func__, [&](Call& call) {
    const CopySize size{width, height};
    copy(call, in_array(call, to, {to_x, to_y, 0}, size),
         in_array(call, from, {from_x, from_y, 0}, size), size, direction_of(kind), {});
  });
}

// These two run on from the end of one row into the next, which is how a simulated array is stored.
cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t bytes,
                              cudaMemcpyKind kind) {
  return api(__func__, [&](Call& call) {
    copy(call, {in_array(call, to, {x, y, 0}, {}).address}, rows_at(from), {bytes},
         direction_of(kind), {});
  });
}

cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                                cudaMemcpyKind kind) {
  return api(__func__, [&](Call& call) {
    copy(call, rows_at(to), {in_array(call, from, {x, y, 0}, {}).address}, {bytes},
         direction_of(kind), {});
  });
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset,
                               cudaMemcpyKind kind) {
  return copy_to_variable(__func__, symbol, from, bytes, offset, kind);
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_to_variable(__func__, symbol, from, bytes, offset, kind, stream);
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset,
                                 cudaMemcpyKind kind) {
  return copy_from_variable(__func__, to, symbol, bytes, offset, kind);
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_from_variable(__func__, to, symbol, bytes, offset, kind, stream);
}

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
  return api(__func__, [&](Call& call) {
    call.give(pointer, reinterpret_cast<void*>(variable_at(call, symbol).address));
  });
}

cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
  return api(__func__, [&](Call& call) { call.give(bytes, variable_at(call, symbol).size); });
}

cudaError_t cudaMemset(void* to, int value, size_t bytes) {
  return set_bytes(__func__, rows_at(to), value, {bytes});
}

cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
  return set_bytes(__func__, rows_at(to), value, {bytes}, stream);
}

cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
  return set_bytes(__func__, rows_at(to, pitch), value, {width, height});
}

cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  return set_bytes(__func__, rows_at(to, pitch), value, {width, height}, stream);
}

cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) {
  return set_bytes(__func__, slices_at(to), value, {extent.width, extent.height, extent.depth});
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent,
                              cudaStream_t stream) {
  return set_bytes(__func__, slices_at(to), value, {extent.width, extent.height, extent.depth},
                   stream);
}
