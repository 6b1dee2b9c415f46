#include "simulator/api/cublas/products.hpp"

#include <fmt/format.h>

#include <utility>
#include <vector>

#include "simulator/api/cublas/arithmetic/arithmetic.hpp"

namespace warpwise::cublas {
namespace {

// The factors are converted this many terms at a time, so their copies stay small.
constexpr std::int64_t kTermsAtOnce = 256;

void gather(std::vector<double>& to, const Elements& from, std::int64_t first_row,
            std::int64_t rows, std::int64_t first_column, std::int64_t columns) {
  to.resize(rows * columns);
  for (std::int64_t column = 0; column < columns; ++column) {
    for (std::int64_t row = 0; row < rows; ++row)
      to[row + column * rows] = from.at(first_row + row, first_column + column);
  }
}

std::vector<double> multiply(const Product& product, AddProduct add_product, const Elements& a,
                             const Elements& b) {
  std::vector<double> sums(product.m * product.n), left, right;
  for (std::int64_t done = 0; done < product.k; done += kTermsAtOnce) {
    const std::int64_t terms = std::min(kTermsAtOnce, product.k - done);
    gather(left, a, 0, product.m, done, terms);
    gather(right, b, done, terms, 0, product.n);
    add_product(sums.data(), left.data(), right.data(), product.m, product.n, terms);
  }
  return sums;
}

void report_overwritten_factor(RunningRoutine& routine, const std::string& function,
                               const Array& result, const Array& factor) {
  routine.report("race",
                 fmt::format("{} is given the same memory for {} and for {}.\nOn a GPU, some "
                             "threads write the result while others still read the factor. "
                             "Give the result a buffer of its own.",
                             function, factor.operand.name, result.operand.name));
}

// As in BLAS, a term whose factor is zero is not read.
void compute(RunningRoutine& routine, const std::string& function, const Product& product,
             AddProduct add_product) {
  const double alpha = product.alpha.read(routine), beta = product.beta.read(routine);
  const bool has_terms = alpha != 0 && product.k != 0;
  const std::uint8_t* previous_result = nullptr;
  for (std::int64_t member = 0; member < product.count; ++member) {
    const Elements a = has_terms ? product.a.reach(routine, Use::reads, member) : Elements{},
                   b = has_terms ? product.b.reach(routine, Use::reads, member) : Elements{},
                   c = product.c.reach(routine, beta == 0 ? Use::writes : Use::updates, member);
    if (!c) continue;
    if (c.first == a.first || c.first == b.first)
      report_overwritten_factor(routine, function, product.c,
                                c.first == a.first ? product.a : product.b);
    if (std::exchange(previous_result, c.first) == c.first) {
      routine.report("race",
                     fmt::format("{} writes two results of its batch to the same memory.\n"
                                 "They are computed at the same time, so each needs a place "
                                 "of its own.",
                                 function));
    }
    const std::vector<double> sums =
        has_terms ? multiply(product, add_product, a, b) : std::vector<double>();
    for (std::int64_t column = 0; column < product.n; ++column) {
      for (std::int64_t row = 0; row < product.m; ++row) {
        const double added = has_terms ? alpha * sums[row + column * product.m] : 0;
        c.set(row, column, beta == 0 ? added : added + beta * c.at(row, column));
      }
    }
    if (has_terms) routine.count_operations(product.m * product.n * product.k);
  }
}

}  // namespace

void launch_product(Call& call, const Context& context, Product product) {
  if (product.m == 0 || product.n == 0 || product.count == 0) return;
  const bool has_terms = product.k != 0 && !product.alpha.is_known_to_be_zero();
  for (const Array* array : {&product.a, &product.b, &product.c}) {
    call.require(array->operand.address != 0 || (array != &product.c && !has_terms),
                 array->operand.name + " is a null pointer");
  }
  if (!product.beta.is_known_to_be_zero())
    product.c.operand.read_advice = "Unless beta is 0, the result is added to what is there. ";
  device::launch_routine(call, context.stream,
                         [function = std::string(call.name()), product = std::move(product),
                          add_product = find_arithmetic(call)](RunningRoutine& routine) {
                           compute(routine, function, product, add_product);
                         });
}

}  // namespace warpwise::cublas
