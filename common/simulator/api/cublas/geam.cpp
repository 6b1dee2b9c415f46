// C = alpha A + beta B, where either matrix may be transposed.
#include <fmt/format.h>

#include "simulator/api/cublas/arguments.hpp"

namespace warpwise::cublas {
namespace {

constexpr const char* kRowMajorSum =
    "A row-major matrix looks to cuBLAS like its transpose. So for a row-major result of m rows "
    "and "
    "n columns, pass the sizes n, m, and give each matrix the length of its rows as its leading "
    "dimension";

struct Term {
  int operation;
  const void *factor, *matrix;
  int leading_dimension;
};

void add_matrices(RunningRoutine& routine, int m, int n, const Scalar& alpha, const Array& first,
                  const Scalar& beta, const Array& second, const Array& result) {
  const double times_a = alpha.read(routine), times_b = beta.read(routine);
  const Elements a = times_a != 0 ? first.reach(routine, Use::reads) : Elements{},
                 b = times_b != 0 ? second.reach(routine, Use::reads) : Elements{},
                 c = result.reach(routine, Use::writes);
  for (int column = 0; c && column < n; ++column) {
    for (int row = 0; row < m; ++row) {
      c.set(row, column,
            (a ? times_a * a.at(row, column) : 0) + (b ? times_b * b.at(row, column) : 0));
    }
  }
}

int geam(const char* function, Handle handle, cudaDataType type, int m, int n, Term a, Term b,
         void* c, int ldc) {
  return with_handle(function, handle, [&](Call& call, const Context& context) {
    const Named rows{"m", m}, columns{"n", n};
    require_not_negative(call, {rows, columns});
    const auto input = [&](const char* name, Term term, const char* operation, const char* step) {
      const bool transposes = is_transposed(call, {operation, term.operation});
      call.require(term.matrix != c || (!transposes && term.leading_dimension == ldc),
                   fmt::format("{0} and C are the same memory, which is allowed only if {0} is not "
                               "transposed and {1} equals ldc",
                               name, step));
      return matrix_argument(call, name, term.matrix, type,
                             {rows, columns, {step, term.leading_dimension}, transposes},
                             kRowMajorSum);
    };
    const Array first = input("A", a, "transa", "lda"), second = input("B", b, "transb", "ldb"),
                result = matrix_argument(call, "C", c, type, {rows, columns, {"ldc", ldc}},
                                         kRowMajorSum);
    if (m == 0 || n == 0) return;
    const Scalar alpha(call, context, "alpha", a.factor, type),
        beta(call, context, "beta", b.factor, type);
    device::launch_routine(call, context.stream, [=](RunningRoutine& routine) {
      add_matrices(routine, m, n, alpha, first, beta, second, result);
    });
  });
}

}  // namespace

extern "C" {

int cublasSgeam(Handle handle, int transa, int transb, int m, int n, const float* alpha,
                const float* a, int lda, const float* beta, const float* b, int ldb, float* c,
                int ldc) {
  return geam(__func__, handle, CUDA_R_32F, m, n, {transa, alpha, a, lda}, {transb, beta, b, ldb},
              c, ldc);
}

int cublasDgeam(Handle handle, int transa, int transb, int m, int n, const double* alpha,
                const double* a, int lda, const double* beta, const double* b, int ldb, double* c,
                int ldc) {
  return geam(__func__, handle, CUDA_R_64F, m, n, {transa, alpha, a, lda}, {transb, beta, b, ldb},
              c, ldc);
}

}  // extern "C"

}  // namespace warpwise::cublas
