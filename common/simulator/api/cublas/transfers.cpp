// cuBLAS's copies of vectors and matrices between the host and the device.
#include "simulator/api/cublas/handles.hpp"
#include "simulator/device/launches/routines.hpp"
#include "simulator/device/memory/copies.hpp"

namespace warpwise::cublas {
namespace {

using device::AsyncStream;

enum Direction { kSet, kGet };

// Whatever goes wrong in the copy itself is a mapping error.
int copy_status(device::Error /*error*/) { return -static_cast<int>(kMappingError); }
constexpr stand_ins::Library kCopying{
    copy_status,
    [](device::Error error) { return words_for(stand_ins::status_of({copy_status}, error)).name; }};

void require_on_device(Call& call, const void* pointer, const char* role) {
  if (pointer == nullptr || device::reach_of(call, pointer) != device::Reach::host) return;
  call.fail(kMappingError,
            {.kind = "bad-copy",
             .message = std::string("The ") + role + " of " + call.name() +
                        " must be in device memory, but it is in host memory.\nUnlike cudaMemcpy, "
                        "it takes the source first, and then the destination."});
}

// A vector is a matrix of one row, whose leading dimension is its increment.
int transfer(const char* name, std::optional<int> matrix_rows, int columns, int element_bytes,
             const void* from, int from_step, void* to, int to_step, Direction direction,
             AsyncStream stream) {
  return stand_ins::library_call(kCopying, name, [&](Call& call) {
    const int rows = matrix_rows.value_or(1);
    call.require(rows >= 0 && columns >= 0, "a size is negative",
                 matrix_rows ? kInvalidValue : kMappingError);
    call.require(element_bytes > 0, "the size of an element is not positive", kInvalidValue);
    call.require(from_step > 0 && to_step > 0,
                 "an increment or a leading dimension is not positive", kInvalidValue);
    if (rows == 0 || columns == 0) return;
    call.require(from_step >= rows && to_step >= rows,
                 "a leading dimension is less than the number of rows; cuBLAS stores a matrix "
                 "column by column");
    require_on_device(call, direction == kSet ? to : from,
                      direction == kSet ? "destination" : "source");
    const std::uint64_t size = element_bytes;
    constexpr auto kInferred = device::Direction::inferred;
    if (from_step == rows && to_step == rows) {
      device::copy(call, {device::address_of(to)}, {device::address_of(from)},
                   {size * rows * columns}, kInferred, stream);
    } else {
      device::copy(call, {device::address_of(to), size * to_step},
                   {device::address_of(from), size * from_step},
                   {size * rows, static_cast<std::uint64_t>(columns)}, kInferred, stream);
    }
  });
}

}  // namespace

extern "C" {

int cublasSetVector(int n, int size, const void* x, int incx, void* y, int incy) {
  return transfer(__func__, {}, n, size, x, incx, y, incy, kSet, {});
}

int cublasGetVector(int n, int size, const void* x, int incx, void* y, int incy) {
  return transfer(__func__, {}, n, size, x, incx, y, incy, kGet, {});
}

int cublasSetVectorAsync(int n, int size, const void* x, int incx, void* y, int incy,
                         Handle stream) {
  return transfer(__func__, {}, n, size, x, incx, y, incy, kSet, stream);
}

int cublasGetVectorAsync(int n, int size, const void* x, int incx, void* y, int incy,
                         Handle stream) {
  return transfer(__func__, {}, n, size, x, incx, y, incy, kGet, stream);
}

int cublasSetMatrix(int rows, int columns, int size, const void* a, int lda, void* b, int ldb) {
  return transfer(__func__, rows, columns, size, a, lda, b, ldb, kSet, {});
}

int cublasGetMatrix(int rows, int columns, int size, const void* a, int lda, void* b, int ldb) {
  return transfer(__func__, rows, columns, size, a, lda, b, ldb, kGet, {});
}

int cublasSetMatrixAsync(int rows, int columns, int size, const void* a, int lda, void* b, int ldb,
                         Handle stream) {
  return transfer(__func__, rows, columns, size, a, lda, b, ldb, kSet, stream);
}

int cublasGetMatrixAsync(int rows, int columns, int size, const void* a, int lda, void* b, int ldb,
                         Handle stream) {
  return transfer(__func__, rows, columns, size, a, lda, b, ldb, kGet, stream);
}

}  // extern "C"

}  // namespace warpwise::cublas
