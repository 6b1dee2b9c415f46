// The names and the texts of errors.
#include <cuda_runtime_api.h>

#include "simulator/api/driver/front.hpp"

const char* warpwise::driver::name_of(CUresult error) {
  static constexpr struct {
    int number;
    const char* name;
  } kErrors[] = {
#include "simulator/api/driver/errors.inc"
  };
  for (const auto& [number, name] : kErrors) {
    if (number == static_cast<int>(error)) return name;
  }
  return nullptr;
}

CUresult cuGetErrorName(CUresult error, const char** name) {
  if (name) *name = warpwise::driver::name_of(error);
  return name && *name ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

// The text is the runtime's for the same number.
CUresult cuGetErrorString(CUresult error, const char** text) {
  const CUresult result = cuGetErrorName(error, text);
  if (result == CUDA_SUCCESS) *text = cudaGetErrorString(static_cast<cudaError_t>(error));
  return result;
}
