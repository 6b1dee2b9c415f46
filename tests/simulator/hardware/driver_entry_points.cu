// Finding the driver's functions by name and version, and the texts of its errors.
// flags: -lcuda
// allows: api-error
#include <cuda_runtime.h>

#include <initializer_list>

#include "driver_calls.hpp"

void find(const char* name, int version, cuuint64_t flags = 0) {
  void* function = &version;
  auto status = CUdriverProcAddressQueryResult(7);
  const CUresult result = cuGetProcAddress(name, &function, version, flags, &status);
  std::printf("%s %d, flags %d: error %d, status %d, %s\n", name, version, int(flags), result,
              status,
              function == nullptr    ? "null"
              : function == &version ? "untouched"
                                     : "found");
}

void find_through_the_runtime(const char* name, unsigned version, unsigned long long flags = 0) {
  void* function = &version;
  auto status = cudaDriverEntryPointQueryResult(7);
  const cudaError_t result =
      cudaGetDriverEntryPointByVersion(name, &function, version, flags, &status);
  std::printf("runtime: %s %u, flags %d: error %d, status %d, %s\n", name, version, int(flags),
              result, status,
              function == nullptr    ? "null"
              : function == &version ? "untouched"
                                     : "found");
}

int main() {
  find("cuMemAlloc", 12000);
  find("cuMemAlloc_v2", 12000);
  find("cuMemAlloc", 1000);
  find("cuMemAlloc", 99000);
  find("cuMemAlloc", 12000, 2);
  find("cuMemAlloc", 12000, 8);
  find("cuNothing", 12000);
  find("cuTensorMapEncodeTiled", 11000);
  find_through_the_runtime("cuTensorMapEncodeTiled", 12000);
  find_through_the_runtime("cuTensorMapEncodeTiled", 11000);
  find_through_the_runtime("cuNothing", 12000);
  find_through_the_runtime("cuMemAlloc", 99000);
  find_through_the_runtime("cuMemAlloc", 12000, 8);
  const char* text = "untouched";
  SHOW(cuGetErrorName(CUresult(12345), &text));
  PRINT(text == nullptr);
  for (const int code : {0,   1,   2,   3,   101, 200, 201, 209, 218, 222, 301,
                         400, 500, 600, 700, 701, 709, 710, 716, 719, 801, 900}) {
    const char* name = nullptr;
    cuGetErrorName(CUresult(code), &name);
    cuGetErrorString(CUresult(code), &text);
    std::printf("%d %s: %s\n", code, name, text);
  }
}
