#include "simulator/api/cublas/elements.hpp"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstring>

namespace warpwise::cublas {
namespace {

template <class Value>
Value load(const std::uint8_t* from) {
  Value value;
  std::memcpy(static_cast<void*>(&value), from, sizeof value);
  return value;
}

template <class Value>
void store(std::uint8_t* to, Value value) {
  std::memcpy(to, &value, sizeof value);
}

}  // namespace

int bytes_of(cudaDataType type) {
  switch (type) {
    case CUDA_R_8I:
      return 1;
    case CUDA_R_16F:
    case CUDA_R_16BF:
      return 2;
    case CUDA_R_32F:
    case CUDA_R_32I:
      return 4;
    case CUDA_R_64F:
      return 8;
    default:
      return 0;
  }
}

double Elements::at(std::int64_t row, std::int64_t column) const {
  const std::uint8_t* element = first + row * row_bytes + column * column_bytes;
  switch (type) {
    case CUDA_R_32F:
      return load<float>(element);
    case CUDA_R_64F:
      return load<double>(element);
    case CUDA_R_16F:
      return __half2float(load<__half>(element));
    case CUDA_R_16BF:
      return __bfloat162float(load<__nv_bfloat16>(element));
    case CUDA_R_8I:
      return load<std::int8_t>(element);
    default:
      return load<std::int32_t>(element);
  }
}

void Elements::set(std::int64_t row, std::int64_t column, double value) const {
  std::uint8_t* element = first + row * row_bytes + column * column_bytes;
  switch (type) {
    case CUDA_R_32F:
      return store(element, static_cast<float>(value));
    case CUDA_R_64F:
      return store(element, value);
    case CUDA_R_16F:
      return store(element, __double2half(value));
    case CUDA_R_16BF:
      return store(element, __double2bfloat16(value));
    default:  // No routine has results of 8 bits. Larger integers wrap around.
      return store(element, static_cast<std::int32_t>(static_cast<std::int64_t>(value)));
  }
}

}  // namespace warpwise::cublas
