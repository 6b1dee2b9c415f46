// Memory, streams and events of the driver API: what works, and which call returns which error.
// flags: -lcuda
// allows: api-error bad-copy bad-free use-after-free
#include <cuda_runtime.h>

#include "driver_calls.hpp"

void allocations() {
  CUdeviceptr memory = 1;
  CUdeviceptr base = 0;
  size_t bytes = 0;
  void* pinned = nullptr;
  unsigned number = 0;
  SHOW(cuMemAlloc(&memory, 0));
  SHOW(cuMemAlloc(&memory, size_t{1} << 50));
  SHOW(cuMemFree(0));
  SHOW(cuMemAllocPitch(&memory, &bytes, 100, 3, 3));
  SHOW(cuMemAllocPitch(&memory, &bytes, 0, 3, 4));
  SHOW(cuMemAllocPitch(&memory, &bytes, 100, 3, 4));
  PRINT(bytes);
  SHOW(cuMemFree(memory));
  SHOW(cuMemAlloc(&memory, 100));
  SHOW(cuMemGetAddressRange(&base, &bytes, memory + 10));
  PRINT(base == memory && bytes == 100);
  SHOW(cuMemGetAddressRange(&base, &bytes, CUdeviceptr(&bytes)));
  SHOW(cuMemFree(memory + 4));
  SHOW(cuMemAllocHost(&pinned, 0));
  SHOW(cuMemHostAlloc(&pinned, 64, 64));
  SHOW(cuMemHostAlloc(&pinned, 64, CU_MEMHOSTALLOC_DEVICEMAP));
  SHOW(cuMemHostGetDevicePointer(&base, pinned, 0));
  PRINT(base == CUdeviceptr(pinned));
  SHOW(cuMemHostGetDevicePointer(&base, &bytes, 0));
  SHOW(cuPointerGetAttribute(&number, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, memory));
  PRINT(number);
  SHOW(cuPointerGetAttribute(&number, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CUdeviceptr(pinned)));
  PRINT(number);
  SHOW(cuPointerGetAttribute(&number, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CUdeviceptr(&bytes)));
  SHOW(cuPointerGetAttribute(&base, CU_POINTER_ATTRIBUTE_HOST_POINTER, memory));
  CUpointer_attribute asked[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                 CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
  int ordinal = 7;
  void* answers[] = {&number, &ordinal};
  SHOW(cuPointerGetAttributes(2, asked, answers, CUdeviceptr(&bytes)));
  PRINT(number);
  PRINT(ordinal);
  SHOW(cuMemFreeHost(pinned));
  SHOW(cuMemFreeHost(nullptr));
  SHOW(cuMemFree(memory));
}

void print_bytes(CUdeviceptr memory) {
  unsigned char bytes[32] = {};
  cuMemcpyDtoH(bytes, memory, sizeof bytes);
  for (const unsigned char byte : bytes) std::printf("%02x", byte);
  std::printf("\n");
}

void copies() {
  CUdeviceptr memory = 0;
  unsigned char host[64];
  for (int index = 0; index < 64; ++index) host[index] = index;
  cuMemAlloc(&memory, 32);
  SHOW(cuMemsetD8(memory, 0xee, 32));
  SHOW(cuMemsetD16(memory + 2, 0x1234, 2));
  SHOW(cuMemsetD32(memory + 8, 0xa1b2c3d4, 2));
  SHOW(cuMemsetD2D16(memory + 16, 8, 0x5566, 2, 2));
  print_bytes(memory);
  SHOW(cuMemsetD32(memory + 2, 0, 1));
  SHOW(cuMemsetD32(memory, 0, 9));
  SHOW(cuMemsetD32(memory, 0, 0));
  SHOW(cuMemsetD2D32(memory, 4, 0, 2, 2));
  SHOW(cuMemcpyHtoD(memory, host, 33));
  SHOW(cuMemcpyHtoD(0, host, 4));
  SHOW(cuMemcpyHtoD(0, nullptr, 0));
  SHOW(cuMemcpyHtoD(CUdeviceptr(host), host + 8, 4));
  SHOW(cuMemcpyDtoH(host, CUdeviceptr(host + 8), 4));
  SHOW(cuMemcpy(memory, CUdeviceptr(host + 32), 8));
  SHOW(cuMemcpyDtoD(memory + 24, memory, 4));
  print_bytes(memory);
  CUDA_MEMCPY2D copy{};  // NOLINT(bugprone-invalid-enum-default-initialization)
  SHOW(cuMemcpy2D(&copy));
  copy.srcMemoryType = CU_MEMORYTYPE_HOST;
  copy.srcHost = host;
  copy.srcPitch = 16;
  copy.srcXInBytes = 1;
  copy.srcY = 1;
  copy.dstMemoryType = CU_MEMORYTYPE_DEVICE;
  copy.dstDevice = memory;
  copy.dstPitch = 8;
  copy.dstXInBytes = 2;
  copy.WidthInBytes = 3;
  copy.Height = 3;
  SHOW(cuMemcpy2D(&copy));
  print_bytes(memory);
  copy.WidthInBytes = 9;
  SHOW(cuMemcpy2D(&copy));
  copy.Height = 1;
  copy.dstXInBytes = copy.dstPitch = copy.srcPitch = copy.srcY = copy.srcXInBytes = 0;
  SHOW(cuMemcpy2D(&copy));
  print_bytes(memory);
  cuMemFree(memory);
}

void streams_and_events() {
  CUstream stream = nullptr;
  CUevent start = nullptr;
  CUevent untimed = nullptr;
  float milliseconds = 0;
  int priority = 0;
  SHOW(cuStreamCreate(&stream, 2));
  SHOW(cuStreamCreateWithPriority(&stream, CU_STREAM_NON_BLOCKING, -99));
  SHOW(cuStreamGetPriority(stream, &priority));
  PRINT(priority);
  SHOW(cuStreamQuery(stream));
  SHOW(cuStreamDestroy(nullptr));
  SHOW(cuEventCreate(&start, 64));
  SHOW(cuEventCreate(&start, 0));
  SHOW(cuEventCreate(&untimed, CU_EVENT_DISABLE_TIMING));
  SHOW(cuEventQuery(start));
  SHOW(cuEventElapsedTime(&milliseconds, start, start));
  SHOW(cuEventRecord(nullptr, stream));
  SHOW(cuEventRecord(start, stream));
  SHOW(cuEventRecord(untimed, CU_STREAM_PER_THREAD));
  SHOW(cuStreamWaitEvent(stream, untimed, 0));
  SHOW(cuStreamSynchronize(stream));
  SHOW(cuEventElapsedTime(&milliseconds, start, untimed));
  SHOW(cuEventElapsedTime(&milliseconds, start, start));
  SHOW(cuEventDestroy(start));
  SHOW(cuEventDestroy(untimed));
  SHOW(cuStreamDestroy(stream));
}

int main() {
  cudaFree(nullptr);
  allocations();
  copies();
  streams_and_events();
}
