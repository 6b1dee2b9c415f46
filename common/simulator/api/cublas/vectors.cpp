// Level 1 of BLAS: routines on vectors.
#include <cmath>

#include "simulator/api/cublas/arguments.hpp"

namespace warpwise::cublas {
namespace {

// What each of these routines is given. Some have no y.
struct Vectors {
  const char* function;
  Handle handle;
  cudaDataType type;
  int n;
  const void* x;
  int incx;
  const void* y = nullptr;
  int incy = 1;

  Array first() const { return vector_argument("x", x, type, {"n", n}, {"incx", incx}); }
  Array second() const { return vector_argument("y", y, type, {"n", n}, {"incy", incy}); }
};

// Launches `step(x, y, i)` for every i, where `prepare(routine)` returns `step`.
template <class Prepare>
void for_each_pair(Call& call, const Context& context, const Vectors& given, Use x_use, Use y_use,
                   const Prepare& prepare) {
  device::launch_routine(
      call, context.stream,
      [=, n = given.n, first = given.first(), second = given.second()](RunningRoutine& routine) {
        const auto step = prepare(routine);
        const Elements x = first.reach(routine, x_use), y = second.reach(routine, y_use);
        for (int i = 0; x && y && i < n; ++i) step(x, y, i);
      });
}

int add_multiple(const Vectors& given, const void* alpha) {
  return with_handle(given.function, given.handle, [&](Call& call, const Context& context) {
    if (given.n <= 0) return;
    const Scalar factor(call, context, "alpha", alpha, given.type);
    if (factor.is_known_to_be_zero()) return;
    for_each_pair(call, context, given, Use::reads, Use::updates, [=](RunningRoutine& routine) {
      return [times = factor.read(routine)](const Elements& x, const Elements& y, int i) {
        y.set(i, 0, std::fma(times, x.at(i), y.at(i)));
      };
    });
  });
}

int copy_vector(const Vectors& given) {
  return with_handle(given.function, given.handle, [&](Call& call, const Context& context) {
    if (given.n <= 0) return;
    for_each_pair(call, context, given, Use::reads, Use::writes, [](RunningRoutine&) {
      return [](const Elements& x, const Elements& y, int i) { y.set(i, 0, x.at(i)); };
    });
  });
}

int swap_vectors(const Vectors& given) {
  return with_handle(given.function, given.handle, [&](Call& call, const Context& context) {
    if (given.n <= 0) return;
    for_each_pair(call, context, given, Use::updates, Use::updates, [](RunningRoutine&) {
      return [](const Elements& x, const Elements& y, int i) {
        const double old = x.at(i);
        x.set(i, 0, y.at(i));
        y.set(i, 0, old);
      };
    });
  });
}

int rotate(const Vectors& given, const void* c, const void* s) {
  return with_handle(given.function, given.handle, [&](Call& call, const Context& context) {
    if (given.n <= 0) return;
    const Scalar cosine(call, context, "c", c, given.type), sine(call, context, "s", s, given.type);
    for_each_pair(call, context, given, Use::updates, Use::updates, [=](RunningRoutine& routine) {
      return [along = cosine.read(routine), across = sine.read(routine)](const Elements& x,
                                                                         const Elements& y, int i) {
        const double old = x.at(i);
        x.set(i, 0, along * old + across * y.at(i));
        y.set(i, 0, along * y.at(i) - across * old);
      };
    });
  });
}

int scale(const Vectors& given, const void* alpha) {
  return with_handle(given.function, given.handle, [&](Call& call, const Context& context) {
    if (given.n <= 0 || given.incx <= 0) return;
    const Scalar factor(call, context, "alpha", alpha, given.type);
    device::launch_routine(call, context.stream,
                           [=, n = given.n, first = given.first()](RunningRoutine& routine) {
                             const double times = factor.read(routine);
                             const Elements x = first.reach(routine, Use::updates);
                             for (int i = 0; x && i < n; ++i) x.set(i, 0, times * x.at(i));
                           });
  });
}

int dot_product(const Vectors& given, void* result) {
  return with_handle(given.function, given.handle, [&](Call& call, const Context& context) {
    launch_for_result(
        call, context, result, given.type, Delivery::copied,
        [n = given.n, first = given.first(), second = given.second()](RunningRoutine& routine) {
          if (n <= 0) return 0.0;
          const Elements x = first.reach(routine, Use::reads),
                         y = second.reach(routine, Use::reads);
          long double sum = 0;
          for (int i = 0; x && y && i < n; ++i) sum += x.at(i) * y.at(i);
          return static_cast<double>(sum);
        });
  });
}

int summarise(const Vectors& given, void* result, cudaDataType result_type,
              double (*summary)(const Elements& x, int n)) {
  return with_handle(given.function, given.handle, [&](Call& call, const Context& context) {
    launch_for_result(
        call, context, result, result_type, Delivery::stored,
        [=, n = given.incx > 0 ? given.n : 0, first = given.first()](RunningRoutine& routine) {
          const Elements x = n > 0 ? first.reach(routine, Use::reads) : Elements{};
          return x ? summary(x, n) : 0;
        });
  });
}

double sum_of_magnitudes(const Elements& x, int n) {
  long double sum = 0;
  for (int i = 0; i < n; ++i) sum += std::abs(x.at(i));
  return static_cast<double>(sum);
}

// The square of any double fits in a long double.
double euclidean_norm(const Elements& x, int n) {
  long double sum = 0;
  for (int i = 0; i < n; ++i) sum += static_cast<long double>(x.at(i)) * x.at(i);
  return static_cast<double>(std::sqrt(sum));
}

// BLAS counts positions from 1.
template <class Precedes>
double position_of_extreme(const Elements& x, int n) {
  int best = 0;
  for (int i = 1; i < n; ++i) {
    if (Precedes()(std::abs(x.at(i)), std::abs(x.at(best)))) best = i;
  }
  return best + 1;
}

}  // namespace

// S and s are the letter of a precision, as in cublasSdot and cublasIsamax.
#define WARPWISE_VECTOR_ROUTINES(S, s, type)                                                    \
  int cublas##S##axpy_v2(Handle handle, int n, const void* alpha, const void* x, int incx,      \
                         void* y, int incy) {                                                   \
    return add_multiple({__func__, handle, type, n, x, incx, y, incy}, alpha);                  \
  }                                                                                             \
  int cublas##S##copy_v2(Handle handle, int n, const void* x, int incx, void* y, int incy) {    \
    return copy_vector({__func__, handle, type, n, x, incx, y, incy});                          \
  }                                                                                             \
  int cublas##S##swap_v2(Handle handle, int n, void* x, int incx, void* y, int incy) {          \
    return swap_vectors({__func__, handle, type, n, x, incx, y, incy});                         \
  }                                                                                             \
  int cublas##S##rot_v2(Handle handle, int n, void* x, int incx, void* y, int incy,             \
                        const void* cosine, const void* sine) {                                 \
    return rotate({__func__, handle, type, n, x, incx, y, incy}, cosine, sine);                 \
  }                                                                                             \
  int cublas##S##scal_v2(Handle handle, int n, const void* alpha, void* x, int incx) {          \
    return scale({__func__, handle, type, n, x, incx}, alpha);                                  \
  }                                                                                             \
  int cublas##S##dot_v2(Handle handle, int n, const void* x, int incx, const void* y, int incy, \
                        void* result) {                                                         \
    return dot_product({__func__, handle, type, n, x, incx, y, incy}, result);                  \
  }                                                                                             \
  int cublas##S##asum_v2(Handle handle, int n, const void* x, int incx, void* result) {         \
    return summarise({__func__, handle, type, n, x, incx}, result, type, sum_of_magnitudes);    \
  }                                                                                             \
  int cublas##S##nrm2_v2(Handle handle, int n, const void* x, int incx, void* result) {         \
    return summarise({__func__, handle, type, n, x, incx}, result, type, euclidean_norm);       \
  }                                                                                             \
  int cublasI##s##amax_v2(Handle handle, int n, const void* x, int incx, int* result) {         \
    return summarise({__func__, handle, type, n, x, incx}, result, CUDA_R_32I,                  \
                     position_of_extreme<std::greater<>>);                                      \
  }                                                                                             \
  int cublasI##s##amin_v2(Handle handle, int n, const void* x, int incx, int* result) {         \
    return summarise({__func__, handle, type, n, x, incx}, result, CUDA_R_32I,                  \
                     position_of_extreme<std::less<>>);                                         \
  }

extern "C" {
WARPWISE_VECTOR_ROUTINES(S, s, CUDA_R_32F)
WARPWISE_VECTOR_ROUTINES(D, d, CUDA_R_64F)
}

}  // namespace warpwise::cublas
