// The products of level 2 of BLAS: a matrix times a vector, and a column times a row.
#include "simulator/api/cublas/products.hpp"

namespace warpwise::cublas {
namespace {

constexpr const char* kRowMajorGemv =
    "A row-major matrix looks to cuBLAS like its transpose. So to multiply one of m rows and n "
    "columns by a vector, pass CUBLAS_OP_T, the sizes n, m, and n as lda";
constexpr const char* kRowMajorGer =
    "A row-major matrix looks to cuBLAS like its transpose. So for one of m rows and n columns, "
    "pass the sizes n, m, then y before x, and n as lda";

// A matrix with its leading dimension, or a vector with its increment.
struct Stepped {
  const void* pointer;
  int step;
  std::optional<Batching> batching;
};

constexpr Batching kListed{.is_list = true};

Array stepped_vector(const char* name, const Stepped& at, cudaDataType type, Named length,
                     const char* increment) {
  return vector_argument(name, at.pointer, type, length, {increment, at.step})
      .in_batch(at.batching);
}

int gemv(const char* function, Handle handle, cudaDataType type, int trans, Named m, Named n,
         const void* alpha, const Stepped& a, const Stepped& x, const void* beta, const Stepped& y,
         int count = 1) {
  return with_handle(function, handle, [&](Call& call, const Context& context) {
    // The real gemv checks less than its documentation says.
    const bool transposes = trans != 0;
    if (m.value <= 0 || n.value <= 0) return;
    require_not_negative(call, {{"batchCount", count}});
    // Unlike those of gemm, the sizes describe the matrix as it is stored.
    const Array stored =
        matrix_argument(call, "A", a.pointer, type, {m, n, {"lda", a.step}}, kRowMajorGemv)
            .in_batch(a.batching);
    const Named rows = transposes ? n : m, terms = transposes ? m : n;
    Array in = stepped_vector("x", x, type, terms, "incx"),
          out = stepped_vector("y", y, type, rows, "incy");
    launch_product(
        call, context,
        {rows.value, 1, terms.value, Scalar(call, context, "alpha", alpha, type),
         Scalar(call, context, "beta", beta, type), transposes ? stored.transposed() : stored,
         std::move(in), std::move(out), count});
  });
}

int ger(const char* function, Handle handle, cudaDataType type, Named m, Named n, const void* alpha,
        const Stepped& x, const Stepped& y, const Stepped& a) {
  return with_handle(function, handle, [&](Call& call, const Context& context) {
    require_not_negative(call, {m, n});
    call.require(x.step != 0 && y.step != 0, "an increment is 0");
    launch_product(
        call, context,
        {m.value, n.value, 1, Scalar(call, context, "alpha", alpha, type), Scalar(1),
         stepped_vector("x", x, type, m, "incx"),
         stepped_vector("y", y, type, n, "incy").transposed(),
         matrix_argument(call, "A", a.pointer, type, {m, n, {"lda", a.step}}, kRowMajorGer)});
  });
}

}  // namespace

// S is the letter of a precision.
#define WARPWISE_GEMV_ROUTINES(S, type)                                                            \
  int cublas##S##gemv_v2(Handle handle, int trans, int m, int n, const void* alpha, const void* a, \
                         int lda, const void* x, int incx, const void* beta, void* y, int incy) {  \
    return gemv(__func__, handle, type, trans, {"m", m}, {"n", n}, alpha, {a, lda}, {x, incx},     \
                beta, {y, incy});                                                                  \
  }                                                                                                \
  int cublas##S##gemvBatched(Handle handle, int trans, int m, int n, const void* alpha,            \
                             const void* a, int lda, const void* x, int incx, const void* beta,    \
                             void* y, int incy, int count) {                                       \
    return gemv(__func__, handle, type, trans, {"m", m}, {"n", n}, alpha, {a, lda, kListed},       \
                {x, incx, kListed}, beta, {y, incy, kListed}, count);                              \
  }                                                                                                \
  int cublas##S##gemvStridedBatched(Handle handle, int trans, int m, int n, const void* alpha,     \
                                    const void* a, int lda, long long stride_a, const void* x,     \
                                    int incx, long long stride_x, const void* beta, void* y,       \
                                    int incy, long long stride_y, int count) {                     \
    return gemv(__func__, handle, type, trans, {"m", m}, {"n", n}, alpha,                          \
                {a, lda, Batching{.stride = stride_a}}, {x, incx, Batching{.stride = stride_x}},   \
                beta, {y, incy, Batching{.stride = stride_y}}, count);                             \
  }                                                                                                \
  int cublas##S##ger_v2(Handle handle, int m, int n, const void* alpha, const void* x, int incx,   \
                        const void* y, int incy, void* a, int lda) {                               \
    return ger(__func__, handle, type, {"m", m}, {"n", n}, alpha, {x, incx}, {y, incy}, {a, lda}); \
  }

extern "C" {
WARPWISE_GEMV_ROUTINES(S, CUDA_R_32F)
WARPWISE_GEMV_ROUTINES(D, CUDA_R_64F)
}

}  // namespace warpwise::cublas
