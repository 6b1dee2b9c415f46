// The many spellings of a copy and a memset.
#include <fmt/format.h>

#include "simulator/api/driver/front.hpp"
#include "simulator/device/context_handles.hpp"
#include "simulator/device/memory/copies.hpp"

using namespace warpwise;
using namespace warpwise::device;
using namespace warpwise::driver;

namespace {

CUresult copy_range(const char* name, CUdeviceptr to, CUdeviceptr from, size_t bytes,
                    Direction direction, AsyncStream stream = {}) {
  return in_context(name,
                    [&](Call& call) { copy(call, {to}, {from}, {bytes}, direction, stream); });
}

// One end of a CUDA_MEMCPY2D or a CUDA_MEMCPY3D.
struct DescribedEnd {
  CUmemorytype type;
  const void* on_host;
  CUdeviceptr on_device;
  CUarray array;
  size_t pitch, rows;
  Position first;
};

CopyEnd end_described(Call& call, const DescribedEnd& end, CopySize size) {
  if (end.type == CU_MEMORYTYPE_ARRAY) return in_array(call, end.array, end.first, size);
  call.require(end.type >= CU_MEMORYTYPE_HOST && end.type <= CU_MEMORYTYPE_UNIFIED,
               "its srcMemoryType or dstMemoryType is not set");
  call.require(size.depth <= 1 || end.first.y + size.height <= end.rows,
               "its srcHeight or dstHeight is less than the rows that it copies");
  const CUdeviceptr base = end.type == CU_MEMORYTYPE_HOST ? address_of(end.on_host) : end.on_device;
  const size_t slice = end.pitch * end.rows;
  return {base ? base + end.first.z * slice + end.first.y * end.pitch + end.first.x : 0, end.pitch,
          slice};
}

void copy_described(Call& call, const DescribedEnd& to, const DescribedEnd& from, CopySize size,
                    AsyncStream stream) {
  if (size.width == 0 || size.height == 0 || size.depth == 0) return;
  const bool to_host = to.type == CU_MEMORYTYPE_HOST, from_host = from.type == CU_MEMORYTYPE_HOST;
  Direction direction = from_host
                            ? (to_host ? Direction::host_to_host : Direction::host_to_device)
                            : (to_host ? Direction::device_to_host : Direction::device_to_device);
  if (to.type == CU_MEMORYTYPE_UNIFIED || from.type == CU_MEMORYTYPE_UNIFIED)
    direction = Direction::inferred;
  copy(call, end_described(call, to, size), end_described(call, from, size), size, direction,
       stream);
}

CUresult copy_rows(const char* name, const CUDA_MEMCPY2D* p, AsyncStream stream = {}) {
  return in_context(name, [&](Call& call) {
    call.require(p != nullptr, "its parameters are null");
    const Position to{p->dstXInBytes, p->dstY}, from{p->srcXInBytes, p->srcY};
    copy_described(call,
                   {p->dstMemoryType, p->dstHost, p->dstDevice, p->dstArray, p->dstPitch, 0, to},
                   {p->srcMemoryType, p->srcHost, p->srcDevice, p->srcArray, p->srcPitch, 0, from},
                   {p->WidthInBytes, p->Height}, stream);
  });
}

CUresult copy_slices(const char* name, const CUDA_MEMCPY3D* p, AsyncStream stream = {}) {
  return in_context(name, [&](Call& call) {
    call.require(p != nullptr, "its parameters are null");
    const Position to{p->dstXInBytes, p->dstY, p->dstZ}, from{p->srcXInBytes, p->srcY, p->srcZ};
    copy_described(
        call,
        {p->dstMemoryType, p->dstHost, p->dstDevice, p->dstArray, p->dstPitch, p->dstHeight, to},
        {p->srcMemoryType, p->srcHost, p->srcDevice, p->srcArray, p->srcPitch, p->srcHeight, from},
        {p->WidthInBytes, p->Height, p->Depth}, stream);
  });
}

// The width of `size` counts elements of `bytes` each.
CUresult set_elements(const char* name, CopyEnd to, unsigned value, unsigned bytes, CopySize size,
                      AsyncStream stream = {}) {
  return in_context(name, [&](Call& call) {
    call.require(to.address % bytes == 0 && (size.height <= 1 || to.pitch % bytes == 0),
                 fmt::format("its address or its pitch is not a multiple of {}", bytes));
    call.require(!__builtin_mul_overflow(size.width, bytes, &size.width), "its count is too large");
    fill(call, to, static_cast<int>(value), size, stream, bytes);
  });
}

}  // namespace

CUresult cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
  return copy_range(__func__, to, from, bytes, Direction::inferred);
}

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return copy_range(__func__, to, from, bytes, Direction::inferred, stream);
}

CUresult cuMemcpyHtoD(CUdeviceptr to, const void* from, size_t bytes) {
  return copy_range(__func__, to, address_of(from), bytes, Direction::host_to_device);
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, size_t bytes, CUstream stream) {
  return copy_range(__func__, to, address_of(from), bytes, Direction::host_to_device, stream);
}

CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, size_t bytes) {
  return copy_range(__func__, address_of(to), from, bytes, Direction::device_to_host);
}

CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return copy_range(__func__, address_of(to), from, bytes, Direction::device_to_host, stream);
}

CUresult cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
  return copy_range(__func__, to, from, bytes, Direction::device_to_device);
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return copy_range(__func__, to, from, bytes, Direction::device_to_device, stream);
}

CUresult cuMemcpyPeer(CUdeviceptr to, CUcontext to_context, CUdeviceptr from,
                      CUcontext from_context, size_t bytes) {
  return in_context(__func__, [&](Call& call) {
    copy_between_devices(call, {to}, context_of(call, to_context).device, {from},
                         context_of(call, from_context).device, {bytes});
  });
}

CUresult cuMemcpyPeerAsync(CUdeviceptr to, CUcontext /*to_context*/, CUdeviceptr from,
                           CUcontext /*from_context*/, size_t bytes, CUstream stream) {
  return copy_range(__func__, to, from, bytes, Direction::device_to_device, stream);
}

CUresult cuMemcpy2D(const CUDA_MEMCPY2D* parameters) { return copy_rows(__func__, parameters); }

CUresult cuMemcpy2DUnaligned(const CUDA_MEMCPY2D* parameters) {
  return copy_rows(__func__, parameters);
}

CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D* parameters, CUstream stream) {
  return copy_rows(__func__, parameters, stream);
}

CUresult cuMemcpy3D(const CUDA_MEMCPY3D* parameters) { return copy_slices(__func__, parameters); }

CUresult cuMemcpy3DAsync(const CUDA_MEMCPY3D* parameters, CUstream stream) {
  return copy_slices(__func__, parameters, stream);
}

CUresult cuMemsetD8(CUdeviceptr to, unsigned char value, size_t count) {
  return set_elements(__func__, {to}, value, sizeof value, {count});
}

CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t count, CUstream stream) {
  return set_elements(__func__, {to}, value, sizeof value, {count}, stream);
}

CUresult cuMemsetD16(CUdeviceptr to, unsigned short value, size_t count) {
  return set_elements(__func__, {to}, value, sizeof value, {count});
}

CUresult cuMemsetD16Async(CUdeviceptr to, unsigned short value, size_t count, CUstream stream) {
  return set_elements(__func__, {to}, value, sizeof value, {count}, stream);
}

CUresult cuMemsetD32(CUdeviceptr to, unsigned value, size_t count) {
  return set_elements(__func__, {to}, value, sizeof value, {count});
}

CUresult cuMemsetD32Async(CUdeviceptr to, unsigned value, size_t count, CUstream stream) {
  return set_elements(__func__, {to}, value, sizeof value, {count}, stream);
}

CUresult cuMemsetD2D8(CUdeviceptr to, size_t pitch, unsigned char value, size_t width,
                      size_t height) {
  return set_elements(__func__, {to, pitch}, value, sizeof value, {width, height});
}

CUresult cuMemsetD2D8Async(CUdeviceptr to, size_t pitch, unsigned char value, size_t width,
                           size_t height, CUstream stream) {
  return set_elements(__func__, {to, pitch}, value, sizeof value, {width, height}, stream);
}

CUresult cuMemsetD2D16(CUdeviceptr to, size_t pitch, unsigned short value, size_t width,
                       size_t height) {
  return set_elements(__func__, {to, pitch}, value, sizeof value, {width, height});
}

CUresult cuMemsetD2D16Async(CUdeviceptr to, size_t pitch, unsigned short value, size_t width,
                            size_t height, CUstream stream) {
  return set_elements(__func__, {to, pitch}, value, sizeof value, {width, height}, stream);
}

CUresult cuMemsetD2D32(CUdeviceptr to, size_t pitch, unsigned value, size_t width, size_t height) {
  return set_elements(__func__, {to, pitch}, value, sizeof value, {width, height});
}

CUresult cuMemsetD2D32Async(CUdeviceptr to, size_t pitch, unsigned value, size_t width,
                            size_t height, CUstream stream) {
  return set_elements(__func__, {to, pitch}, value, sizeof value, {width, height}, stream);
}
