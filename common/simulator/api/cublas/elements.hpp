/// @file
/// Matrices and vectors of any type of element, read and written as doubles.
#pragma once

#include <library_types.h>

#include <cstdint>

namespace warpwise::cublas {

/// 0 for a type that the stand-in does not know.
int bytes_of(cudaDataType type);

/// A vector is a matrix of one column.
struct Elements {
  std::uint8_t* first = nullptr;  ///< Null if the memory cannot be used.
  cudaDataType type = CUDA_R_32F;
  std::int64_t row_bytes = 0, column_bytes = 0;  ///< From one row or column to the next.

  explicit operator bool() const { return first != nullptr; }
  double at(std::int64_t row, std::int64_t column = 0) const;
  /// Rounds to the nearest value of the type.
  void set(std::int64_t row, std::int64_t column, double value) const;
};

}  // namespace warpwise::cublas
