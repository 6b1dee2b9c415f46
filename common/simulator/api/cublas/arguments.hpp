/// @file
/// The arguments of cuBLAS's routines: whether they are valid, and which memory they name.
#pragma once

#include <optional>

#include "simulator/api/cublas/elements.hpp"
#include "simulator/api/cublas/handles.hpp"
#include "simulator/device/launches/routines.hpp"

namespace warpwise::cublas {

using device::RunningRoutine;
using device::Use;

/// A number, with the name of its parameter.
struct Named {
  const char* name;
  std::int64_t value;
};

/// How to get from one matrix or vector of a batch to the next.
struct Batching {
  bool is_list = false;     ///< The argument points to pointers in device memory.
  std::int64_t stride = 0;  ///< Otherwise, the distance in elements.
};

/// A matrix or a vector in device memory, as the routine sees it: transposed, if that was asked.
struct Array {
  device::Operand operand;
  cudaDataType type = CUDA_R_32F;
  std::int64_t row_step = 1, column_step = 0;  ///< In elements.
  std::int64_t first = 0;                      ///< A negative increment starts at the far end.
  std::optional<Batching> batching;

  Elements reach(RunningRoutine& routine, Use use, std::int64_t member = 0) const;
  Array transposed() const;
  Array in_batch(std::optional<Batching> how) const;
};

void require_not_negative(Call& call, std::initializer_list<Named> sizes);

/// For a `cublasOperation_t`.
bool is_transposed(Call& call, Named operation);

Array vector_argument(const char* name, const void* pointer, cudaDataType type, Named length,
                      Named increment);

struct MatrixShape {
  Named rows, columns;  ///< After the operation.
  Named leading_dimension;
  std::optional<bool> is_transposed;  ///< Nothing if the sizes do not depend on an operation.
};

/// Fails if the leading dimension is too small. `row_major_advice` tells how this routine is called
/// for row-major matrices.
Array matrix_argument(Call& call, const char* name, const void* pointer, cudaDataType type,
                      MatrixShape shape, const char* row_major_advice);

/// A factor such as alpha. The pointer mode says whether the host reads it now or the device later.
class Scalar {
 public:
  explicit Scalar(double value) : value_(value) {}
  Scalar(Call& call, const Context& context, const char* name, const void* pointer,
         cudaDataType type);

  /// If it cannot be read, no later operand can be reached.
  double read(RunningRoutine& routine) const;
  bool is_known_to_be_zero() const { return !on_device_ && value_ == 0; }

 private:
  double value_ = 0;
  std::optional<Array> on_device_;
};

/// How a result reaches the host. With `copied`, it may be given a device pointer in either mode.
enum class Delivery { stored, copied };

/// Launches `compute`, and stores its value where the pointer mode says. For a result on the host,
/// the call waits.
void launch_for_result(Call& call, const Context& context, void* result, cudaDataType type,
                       Delivery delivery, const std::function<double(RunningRoutine&)>& compute);

}  // namespace warpwise::cublas
