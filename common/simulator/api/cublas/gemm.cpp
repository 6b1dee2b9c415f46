// The matrix product of BLAS, for each type of element and each kind of batch.
#include <algorithm>

#include "simulator/api/cublas/products.hpp"

namespace warpwise::cublas {
namespace {

constexpr const char* kRowMajorProduct =
    "A row-major matrix looks to cuBLAS like its transpose, with the length of a row as its "
    "leading dimension. So for the row-major product c (m x n) = a (m x k) * b (k x n), exchange "
    "the factors: pass the sizes n, m, k, then b with n, a with k, and c with n";

struct Types {
  cudaDataType factors, result, scalars;
};

struct GemmMatrix {
  const void* pointer;
  int leading_dimension;
  long long stride = 0;
};

enum class Batch { none, strided, listed };

struct Gemm {
  int transa, transb, m, n, k;
  const void* alpha;
  GemmMatrix a, b;
  const void* beta;
  GemmMatrix c;
  Batch batch = Batch::none;
  int count = 1;
};

void launch_gemm(Call& call, const Context& context, const Gemm& given, Types types) {
  const bool transposes_a = is_transposed(call, {"transa", given.transa}),
             transposes_b = is_transposed(call, {"transb", given.transb});
  const Named m{"m", given.m}, n{"n", given.n}, k{"k", given.k};
  require_not_negative(call, {m, n, k, {"batchCount", given.count}});
  const auto matrix = [&](const char* name, const GemmMatrix& at, cudaDataType type,
                          MatrixShape shape) {
    Array array = matrix_argument(call, name, at.pointer, type, shape, kRowMajorProduct);
    if (given.batch == Batch::none) return array;
    return array.in_batch(Batching{given.batch == Batch::listed, at.stride});
  };
  Array a = matrix("A", given.a, types.factors,
                   {m, k, {"lda", given.a.leading_dimension}, transposes_a}),
        b = matrix("B", given.b, types.factors,
                   {k, n, {"ldb", given.b.leading_dimension}, transposes_b}),
        c = matrix("C", given.c, types.result, {m, n, {"ldc", given.c.leading_dimension}});
  call.require(types.result != CUDA_R_32I ||
                   (given.a.leading_dimension % 4 == 0 && given.b.leading_dimension % 4 == 0),
               "a product of integers needs lda and ldb to be multiples of 4", kNotSupported);
  launch_product(
      call, context,
      {given.m, given.n, given.k, Scalar(call, context, "alpha", given.alpha, types.scalars),
       Scalar(call, context, "beta", given.beta, types.scalars), std::move(a), std::move(b),
       std::move(c), given.count});
}

int gemm(const char* function, Handle handle, cudaDataType type, const Gemm& given) {
  return with_handle(function, handle, [&](Call& call, const Context& context) {
    launch_gemm(call, context, given, {type, type, type});
  });
}

// The type of alpha and beta, for a `cublasComputeType_t`. Programs in C may still pass the
// `cudaDataType` that older versions took.
std::optional<cudaDataType> scalars_for(int compute_type) {
  struct Row {
    cudaDataType scalars;
    std::initializer_list<int> compute_types;
  };
  for (const Row& row : {Row{CUDA_R_16F, {64, 65}}, Row{CUDA_R_32F, {68, 69, 74, 75, 77, 78}},
                         Row{CUDA_R_64F, {70, 71, 79}}, Row{CUDA_R_32I, {72, 73}}}) {
    if (compute_type == row.scalars || std::ranges::count(row.compute_types, compute_type) != 0)
      return row.scalars;
  }
  return std::nullopt;
}

bool is_offered(Types types) {
  if (types.scalars == CUDA_R_32I) return types.factors == CUDA_R_8I && types.result == CUDA_R_32I;
  if (types.scalars != CUDA_R_32F)
    return types.factors == types.scalars && types.result == types.scalars;
  if (types.factors == CUDA_R_16F || types.factors == CUDA_R_16BF)
    return types.result == types.factors || types.result == CUDA_R_32F;
  return (types.factors == CUDA_R_32F || types.factors == CUDA_R_8I) && types.result == CUDA_R_32F;
}

int mixed_gemm(const char* function, Handle handle, cudaDataType a_type, cudaDataType b_type,
               cudaDataType c_type, int compute_type, const Gemm& given) {
  return with_handle(function, handle, [&](Call& call, const Context& context) {
    if (bytes_of(a_type) == 0 || bytes_of(c_type) == 0)
      call.unsupported(std::string(call.name()) + " for these types of element");
    const std::optional<cudaDataType> scalars = scalars_for(compute_type);
    call.require(scalars && a_type == b_type && is_offered({a_type, c_type, *scalars}),
                 "cuBLAS has no product for this combination of the types of A, B and C and the "
                 "compute type",
                 kNotSupported);
    launch_gemm(call, context, given, {a_type, c_type, *scalars});
  });
}

}  // namespace

// S is the letter of a precision. Only the names of the oldest functions have a `version`.
#define WARPWISE_GEMM_ROUTINES(S, version, type)                                                   \
  int cublas##S##gemm##version(Handle handle, int transa, int transb, int m, int n, int k,         \
                               const void* alpha, const void* a, int lda, const void* b, int ldb,  \
                               const void* beta, void* c, int ldc) {                               \
    return gemm(__func__, handle, type,                                                            \
                {transa, transb, m, n, k, alpha, {a, lda}, {b, ldb}, beta, {c, ldc}});             \
  }                                                                                                \
  int cublas##S##gemmBatched(Handle handle, int transa, int transb, int m, int n, int k,           \
                             const void* alpha, const void* a, int lda, const void* b, int ldb,    \
                             const void* beta, void* c, int ldc, int count) {                      \
    return gemm(__func__, handle, type,                                                            \
                {transa,                                                                           \
                 transb,                                                                           \
                 m,                                                                                \
                 n,                                                                                \
                 k,                                                                                \
                 alpha,                                                                            \
                 {a, lda},                                                                         \
                 {b, ldb},                                                                         \
                 beta,                                                                             \
                 {c, ldc},                                                                         \
                 Batch::listed,                                                                    \
                 count});                                                                          \
  }                                                                                                \
  int cublas##S##gemmStridedBatched(Handle handle, int transa, int transb, int m, int n, int k,    \
                                    const void* alpha, const void* a, int lda, long long stride_a, \
                                    const void* b, int ldb, long long stride_b, const void* beta,  \
                                    void* c, int ldc, long long stride_c, int count) {             \
    return gemm(__func__, handle, type,                                                            \
                {transa,                                                                           \
                 transb,                                                                           \
                 m,                                                                                \
                 n,                                                                                \
                 k,                                                                                \
                 alpha,                                                                            \
                 {a, lda, stride_a},                                                               \
                 {b, ldb, stride_b},                                                               \
                 beta,                                                                             \
                 {c, ldc, stride_c},                                                               \
                 Batch::strided,                                                                   \
                 count});                                                                          \
  }

extern "C" {

WARPWISE_GEMM_ROUTINES(S, _v2, CUDA_R_32F)
WARPWISE_GEMM_ROUTINES(D, _v2, CUDA_R_64F)
WARPWISE_GEMM_ROUTINES(H, , CUDA_R_16F)

int cublasSgemmEx(Handle handle, int transa, int transb, int m, int n, int k, const void* alpha,
                  const void* a, cudaDataType a_type, int lda, const void* b, cudaDataType b_type,
                  int ldb, const void* beta, void* c, cudaDataType c_type, int ldc) {
  return mixed_gemm(__func__, handle, a_type, b_type, c_type, CUDA_R_32F,
                    {transa, transb, m, n, k, alpha, {a, lda}, {b, ldb}, beta, {c, ldc}});
}

int cublasGemmEx(Handle handle, int transa, int transb, int m, int n, int k, const void* alpha,
                 const void* a, cudaDataType a_type, int lda, const void* b, cudaDataType b_type,
                 int ldb, const void* beta, void* c, cudaDataType c_type, int ldc, int compute_type,
                 int /*algorithm*/) {
  return mixed_gemm(__func__, handle, a_type, b_type, c_type, compute_type,
                    {transa, transb, m, n, k, alpha, {a, lda}, {b, ldb}, beta, {c, ldc}});
}

int cublasGemmBatchedEx(Handle handle, int transa, int transb, int m, int n, int k,
                        const void* alpha, const void* a, cudaDataType a_type, int lda,
                        const void* b, cudaDataType b_type, int ldb, const void* beta, void* c,
                        cudaDataType c_type, int ldc, int count, int compute_type,
                        int /*algorithm*/) {
  return mixed_gemm(
      __func__, handle, a_type, b_type, c_type, compute_type,
      {transa, transb, m, n, k, alpha, {a, lda}, {b, ldb}, beta, {c, ldc}, Batch::listed, count});
}

int cublasGemmStridedBatchedEx(Handle handle, int transa, int transb, int m, int n, int k,
                               const void* alpha, const void* a, cudaDataType a_type, int lda,
                               long long stride_a, const void* b, cudaDataType b_type, int ldb,
                               long long stride_b, const void* beta, void* c, cudaDataType c_type,
                               int ldc, long long stride_c, int count, int compute_type,
                               int /*algorithm*/) {
  return mixed_gemm(__func__, handle, a_type, b_type, c_type, compute_type,
                    {transa,
                     transb,
                     m,
                     n,
                     k,
                     alpha,
                     {a, lda, stride_a},
                     {b, ldb, stride_b},
                     beta,
                     {c, ldc, stride_c},
                     Batch::strided,
                     count});
}

}  // extern "C"

}  // namespace warpwise::cublas
