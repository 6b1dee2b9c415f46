// A buffer that grows by mapping more memory, and then moves without a copy.
// flags: -lcuda
// allows: api-error
#include <cuda_runtime.h>

#include "driver_calls.hpp"

__global__ void count_up(int* values) { values[threadIdx.x] = threadIdx.x; }

int read(CUdeviceptr address) {
  int value = -1;
  cuMemcpyDtoH(&value, address, sizeof value);
  return value;
}

int main() {
  cudaFree(nullptr);
  CUmemAllocationProp kind{};
  kind.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  kind.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  const CUmemAccessDesc access{kind.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  size_t unit = 0;
  SHOW(cuMemGetAllocationGranularity(&unit, &kind, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
  PRINT(unit);

  CUdeviceptr range, larger;
  CUmemGenericAllocationHandle first, second;
  SHOW(cuMemAddressReserve(&range, 3 * unit, 8 * unit, 0, 0));
  PRINT(range % (8 * unit));
  SHOW(cuMemCreate(&first, 100, &kind, 0));
  SHOW(cuMemCreate(&first, unit, &kind, 0));
  SHOW(cuMemCreate(&second, unit, &kind, 0));
  SHOW(cuMemMap(range, unit, 0, first, 0));
  SHOW(cuMemMap(range, unit, 0, second, 0));
  SHOW(cuMemSetAccess(range, 2 * unit, &access, 1));
  SHOW(cuMemSetAccess(range, unit, &access, 1));
  SHOW(cuMemsetD32(range, 7, 1));
  SHOW(cuMemMap(range + unit, unit, 0, second, 0));
  SHOW(cuMemSetAccess(range + unit, unit, &access, 1));
  count_up<<<1, 8>>>(reinterpret_cast<int*>(range + unit) - 4);
  PRINT(read(range));
  PRINT(read(range + unit));

  SHOW(cuMemAddressFree(range, 3 * unit));
  SHOW(cuMemUnmap(range, 2 * unit));
  SHOW(cuMemAddressFree(range, 3 * unit));
  SHOW(cuMemAddressReserve(&larger, size_t{1} << 37, 0, 0, 0));
  SHOW(cuMemMap(larger, unit, 0, second, 0));
  SHOW(cuMemMap(larger + unit, unit, 0, first, 0));
  SHOW(cuMemRelease(first));
  SHOW(cuMemRelease(second));
  SHOW(cuMemSetAccess(larger, 2 * unit, &access, 1));
  PRINT(read(larger + sizeof(int)));
  PRINT(read(larger + unit));
  SHOW(cuMemUnmap(larger, 2 * unit));
  SHOW(cuMemAddressFree(larger, size_t{1} << 37));
}
