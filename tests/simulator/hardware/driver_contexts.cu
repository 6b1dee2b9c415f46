// Devices and contexts of the driver API, and how the runtime shares them.
// flags: -lcuda
// allows: api-error
#include <cuda_runtime.h>

#include <thread>

#include "driver_calls.hpp"

CUcontext current() {
  CUcontext context = nullptr;
  cuCtxGetCurrent(&context);
  return context;
}

bool is_primary_active() {
  unsigned flags = 0;
  int active = 0;
  cuDevicePrimaryCtxGetState(0, &flags, &active);
  return active != 0;
}

void before_a_context() {
  int number = 0;
  CUcontext context = nullptr;
  CUdeviceptr memory = 0;
  CUstream stream = nullptr;
  CUevent event = nullptr;
  size_t bytes = 0;
  SHOW(cuDriverGetVersion(&number));
  SHOW(cuDeviceGetCount(&number));
  SHOW(cuCtxGetCurrent(&context));
  SHOW(cuMemAlloc(&memory, 4));
  SHOW(cuInit(1));
  SHOW(cuInit(0));
  SHOW(cuDeviceGetCount(nullptr));
  SHOW(cuDeviceGet(&number, 99));
  SHOW(cuDeviceTotalMem(&bytes, 99));
  SHOW(cuDeviceGetAttribute(&number, CU_DEVICE_ATTRIBUTE_WARP_SIZE, 99));
  SHOW(cuDeviceGetAttribute(&number, CUdevice_attribute(0), 0));
  SHOW(cuDeviceCanAccessPeer(&number, 0, 0));
  SHOW(cuCtxGetCurrent(&context));
  PRINT(context == nullptr);
  SHOW(cuCtxGetDevice(&number));
  SHOW(cuCtxPopCurrent(&context));
  SHOW(cuCtxPushCurrent(nullptr));
  SHOW(cuCtxSetCurrent(nullptr));
  SHOW(cuCtxSynchronize());
  SHOW(cuCtxDestroy(nullptr));
  SHOW(cuMemAlloc(&memory, 4));
  SHOW(cuMemFree(0));
  SHOW(cuMemGetInfo(&bytes, &bytes));
  SHOW(cuStreamCreate(&stream, 0));
  SHOW(cuStreamSynchronize(nullptr));
  SHOW(cuEventCreate(&event, 0));
  SHOW(cuDevicePrimaryCtxRelease(0));
}

void primary_context() {
  CUcontext primary = nullptr;
  CUdeviceptr memory = 0;
  unsigned flags = 0;
  PRINT(is_primary_active());
  SHOW(cuDevicePrimaryCtxRetain(&primary, 99));
  SHOW(cuDevicePrimaryCtxSetFlags(0, CU_CTX_SCHED_YIELD));
  SHOW(cuDevicePrimaryCtxRetain(&primary, 0));
  PRINT(is_primary_active());
  PRINT(current() == nullptr);
  SHOW(cuCtxSetCurrent(primary));
  SHOW(cuCtxGetFlags(&flags));
  PRINT(flags);
  SHOW(cuCtxGetApiVersion(primary, &flags));
  PRINT(flags);
  SHOW(cuMemAlloc(&memory, 4));
  SHOW(cuMemFree(memory));
  SHOW(cuCtxDestroy(primary));
  SHOW(cuDevicePrimaryCtxRelease(0));
  PRINT(is_primary_active());
  PRINT(current() == primary);
  SHOW(cuMemAlloc(&memory, 4));
  CUcontext again = nullptr;
  SHOW(cuDevicePrimaryCtxRetain(&again, 0));
  PRINT(again == primary);
  SHOW(cuCtxSynchronize());
  SHOW(cuDevicePrimaryCtxReset(0));
  PRINT(is_primary_active());
  SHOW(cuCtxSynchronize());
  SHOW(cuDevicePrimaryCtxRelease(0));
  SHOW(cuCtxSetCurrent(nullptr));
}

void created_contexts() {
  CUcontext first = nullptr;
  CUcontext second = nullptr;
  CUcontext popped = nullptr;
  CUstream stream = nullptr;
  CUevent event = nullptr;
  CUdeviceptr memory = 0;
  unsigned flags = 0;
  SHOW(cuCtxCreate(&first, nullptr, 0, 99));
  SHOW(cuCtxCreate(&first, nullptr, 0x10000, 0));
  SHOW(cuCtxCreate(&first, nullptr, CU_CTX_SCHED_SPIN, 0));
  SHOW(cuCtxGetFlags(&flags));
  PRINT(flags);
  SHOW(cuMemAlloc(&memory, 4));
  SHOW(cuCtxCreate(&second, nullptr, 0, 0));
  PRINT(current() == second);
  PRINT(is_primary_active());
  SHOW(cuMemsetD32(memory, 0, 1));
  SHOW(cuCtxSynchronize());
  std::thread([] { PRINT(current() == nullptr); }).join();
  SHOW(cuCtxPopCurrent(&popped));
  PRINT(popped == second && current() == first);
  SHOW(cuCtxPushCurrent(second));
  SHOW(cuCtxSetCurrent(nullptr));
  PRINT(current() == first);
  SHOW(cuCtxPushCurrent(second));
  SHOW(cuCtxDestroy(second));
  PRINT(current() == first);
  SHOW(cuStreamCreate(&stream, 0));
  SHOW(cuEventCreate(&event, 0));
  SHOW(cuCtxPopCurrent(&popped));
  SHOW(cuEventRecord(event, stream));
  SHOW(cuStreamSynchronize(stream));
  SHOW(cuEventSynchronize(event));
  SHOW(cuStreamDestroy(stream));
  SHOW(cuEventDestroy(event));
  SHOW(cuMemFree(memory));
  SHOW(cuCtxPushCurrent(first));
  PRINT(cudaFree(nullptr));
  PRINT(current() == first);
  PRINT(is_primary_active());
  std::thread([&] { SHOW(cuCtxDestroy(first)); }).join();
  SHOW(cuMemAlloc(&memory, 4));
  SHOW(cuCtxPopCurrent(&popped));
  PRINT(current() == nullptr);
}

void with_the_runtime() {
  int number = 0;
  PRINT(cudaGetDeviceCount(&number));
  PRINT(cudaGetDevice(&number));
  PRINT(current() == nullptr);
  PRINT(cudaFree(nullptr));
  PRINT(is_primary_active());
  CUcontext primary = nullptr;
  SHOW(cuDevicePrimaryCtxRetain(&primary, 0));
  PRINT(current() == primary);
  SHOW(cuDevicePrimaryCtxRelease(0));
  PRINT(is_primary_active());
  SHOW(cuMemAlloc(nullptr, 4));
  PRINT(cudaGetLastError());
  CUcontext own = nullptr;
  SHOW(cuCtxCreate(&own, nullptr, 0, 0));
  PRINT(cudaSetDevice(0));
  PRINT(current() == primary);
  SHOW(cuCtxPopCurrent(nullptr));
  PRINT(current() == nullptr);
  SHOW(cuCtxDestroy(own));
}

int main() {
  before_a_context();
  primary_context();
  created_contexts();
  with_the_runtime();
}
