// LU factors of a batch of square matrices, and the solutions and inverses that they give.
#include <fmt/format.h>

#include <cmath>
#include <numeric>
#include <vector>

#include "simulator/api/cublas/arguments.hpp"

namespace warpwise::cublas {
namespace {

constexpr const char* kRowMajorFactors =
    "A row-major matrix looks to cuBLAS like its transpose, with the length of a row as its "
    "leading dimension";

struct ListedMatrices {
  const char* name;
  const void* list;
  Named leading_dimension;
};

Array listed(Call& call, cudaDataType type, ListedMatrices given, Named rows, Named columns) {
  return matrix_argument(call, given.name, given.list, type,
                         {rows, columns, given.leading_dimension}, kRowMajorFactors)
      .in_batch(Batching{.is_list = true});
}

// `length` integers for each member of the batch, one member after another.
Array integers(const char* name, const int* pointer, Named length) {
  Array array = vector_argument(name, pointer, CUDA_R_32I, length, {"step", 1});
  array.batching = Batching{.stride = length.value};
  array.operand.extent_advice =
      fmt::format("It must hold {} integers for each matrix of the batch.", length.value);
  return array;
}

void exchange_rows(const Elements& matrix, int columns, int one, int other) {
  for (int column = 0; column < columns; ++column) {
    const double value = matrix.at(one, column);
    matrix.set(one, column, matrix.at(other, column));
    matrix.set(other, column, value);
  }
}

// The number, from 1, of the first zero on the diagonal. 0 if there is none.
int first_zero_pivot(const Elements& factors, int n) {
  for (int i = 0; i < n; ++i) {
    if (factors.at(i, i) == 0) return i + 1;
  }
  return 0;
}

// Gaussian elimination in place. Rows are exchanged only if there are `pivots` to record that.
void factorise(const Elements& a, int n, const Elements& pivots) {
  for (int step = 0; step < n; ++step) {
    if (pivots) {
      int largest = step;
      for (int row = step + 1; row < n; ++row) {
        if (std::abs(a.at(row, step)) > std::abs(a.at(largest, step))) largest = row;
      }
      pivots.set(step, 0, largest + 1);
      exchange_rows(a, n, step, largest);
    }
    if (a.at(step, step) == 0) continue;
    for (int row = step + 1; row < n; ++row) {
      a.set(row, step, a.at(row, step) / a.at(step, step));
      for (int column = step + 1; column < n; ++column)
        a.set(row, column, a.at(row, column) - a.at(row, step) * a.at(step, column));
    }
  }
}

// Overwrites the columns of `b` with the solutions of A x = b, or of the transposed system.
void solve(const Elements& factors, const Elements& pivots, int n, bool is_transposed,
           const Elements& b, int columns) {
  std::vector<int> order(n);
  std::iota(order.begin(), order.end(), 0);
  for (int i = 0; pivots && i < n; ++i) {
    const int other = static_cast<int>(pivots.at(i)) - 1;
    if (other >= 0 && other < n) std::swap(order[i], order[other]);
  }
  const auto factor = [&](int i, int j) {
    return is_transposed ? factors.at(j, i) : factors.at(i, j);
  };
  std::vector<double> x(n);
  for (int column = 0; column < columns; ++column) {
    for (int i = 0; i < n; ++i) {
      x[i] = b.at(is_transposed ? i : order[i], column);
      for (int j = 0; j < i; ++j) x[i] -= factor(i, j) * x[j];
      if (is_transposed) x[i] /= factor(i, i);
    }
    for (int i = n - 1; i >= 0; --i) {
      for (int j = i + 1; j < n; ++j) x[i] -= factor(i, j) * x[j];
      if (!is_transposed) x[i] /= factor(i, i);
      b.set(is_transposed ? order[i] : i, column, x[i]);
    }
  }
}

// Pivots and statuses may be left out with a null pointer.
Elements reach_if_given(const Array& array, RunningRoutine& routine, Use use, int member) {
  return array.operand.address != 0 ? array.reach(routine, use, member) : Elements{};
}

int getrf(const char* function, Handle handle, cudaDataType type, int n, ListedMatrices given,
          int* pivots, int* info, int count) {
  return with_handle(function, handle, [&](Call& call, const Context& context) {
    const Named size{"n", n};
    require_not_negative(call, {size, {"batchSize", count}});
    const Array matrices = listed(call, type, given, size, size),
                exchanges = integers("PivotArray", pivots, size),
                statuses = integers("infoArray", info, {"1", 1});
    if (n == 0 || count == 0) return;
    device::launch_routine(call, context.stream, [=](RunningRoutine& routine) {
      for (int member = 0; member < count; ++member) {
        const Elements a = matrices.reach(routine, Use::updates, member);
        if (!a) return;
        factorise(a, n, reach_if_given(exchanges, routine, Use::writes, member));
        if (const Elements status = reach_if_given(statuses, routine, Use::writes, member))
          status.set(0, 0, first_zero_pivot(a, n));
        routine.count_operations(std::uint64_t{1} * n * n * n / 3);
      }
    });
  });
}

int getri(const char* function, Handle handle, cudaDataType type, int n, ListedMatrices given,
          const int* pivots, ListedMatrices results, int* info, int count) {
  return with_handle(function, handle, [&](Call& call, const Context& context) {
    const Named size{"n", n};
    require_not_negative(call, {size, {"batchSize", count}});
    const Array factors = listed(call, type, given, size, size),
                inverses = listed(call, type, results, size, size),
                exchanges = integers("PivotArray", pivots, size),
                statuses = integers("infoArray", info, {"1", 1});
    if (n == 0 || count == 0) return;
    device::launch_routine(call, context.stream, [=](RunningRoutine& routine) {
      for (int member = 0; member < count; ++member) {
        const Elements a = factors.reach(routine, Use::reads, member),
                       order = reach_if_given(exchanges, routine, Use::reads, member),
                       c = inverses.reach(routine, Use::writes, member),
                       status = statuses.reach(routine, Use::writes, member);
        if (!status) return;
        status.set(0, 0, first_zero_pivot(a, n));
        for (int row = 0; row < n; ++row) {
          for (int column = 0; column < n; ++column) c.set(row, column, row == column ? 1 : 0);
        }
        solve(a, order, n, false, c, n);
        routine.count_operations(std::uint64_t{1} * n * n * n);
      }
    });
  });
}

int getrs(const char* function, Handle handle, cudaDataType type, int operation, int n, int nrhs,
          ListedMatrices given, const int* pivots, ListedMatrices sides, int* info, int count) {
  return with_handle(function, handle, [&](Call& call, const Context& context) {
    const Named size{"n", n}, columns{"nrhs", nrhs};
    const bool transposes = is_transposed(call, {"trans", operation});
    require_not_negative(call, {size, columns, {"batchSize", count}});
    const Array factors = listed(call, type, given, size, size),
                solutions = listed(call, type, sides, size, columns),
                exchanges = integers("devIpiv", pivots, size);
    device::require_host_pointer(call, info, "info",
                                 "Unlike getrfBatched, this function stores one status, on the "
                                 "host. Pass the address of a host variable.");
    call.give(info, 0);
    if (n == 0 || nrhs == 0 || count == 0) return;
    device::launch_routine(call, context.stream, [=](RunningRoutine& routine) {
      for (int member = 0; member < count; ++member) {
        const Elements a = factors.reach(routine, Use::reads, member),
                       order = reach_if_given(exchanges, routine, Use::reads, member),
                       b = solutions.reach(routine, Use::updates, member);
        if (!b) return;
        solve(a, order, n, transposes, b, nrhs);
        routine.count_operations(std::uint64_t{1} * n * n * nrhs);
      }
    });
  });
}

}  // namespace

#define WARPWISE_LU_ROUTINES(S, type)                                                            \
  int cublas##S##getrfBatched(Handle handle, int n, const void* a, int lda, int* pivots,         \
                              int* info, int count) {                                            \
    return getrf(__func__, handle, type, n, {"A", a, {"lda", lda}}, pivots, info, count);        \
  }                                                                                              \
  int cublas##S##getriBatched(Handle handle, int n, const void* a, int lda, const int* pivots,   \
                              const void* c, int ldc, int* info, int count) {                    \
    return getri(__func__, handle, type, n, {"A", a, {"lda", lda}}, pivots,                      \
                 {"C", c, {"ldc", ldc}}, info, count);                                           \
  }                                                                                              \
  int cublas##S##getrsBatched(Handle handle, int trans, int n, int nrhs, const void* a, int lda, \
                              const int* pivots, const void* b, int ldb, int* info, int count) { \
    return getrs(__func__, handle, type, trans, n, nrhs, {"A", a, {"lda", lda}}, pivots,         \
                 {"B", b, {"ldb", ldb}}, info, count);                                           \
  }

extern "C" {
WARPWISE_LU_ROUTINES(S, CUDA_R_32F)
WARPWISE_LU_ROUTINES(D, CUDA_R_64F)
}  // extern "C"

}  // namespace warpwise::cublas
