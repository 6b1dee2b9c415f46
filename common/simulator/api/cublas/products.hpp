/// @file
/// C = alpha A B + beta C, which gemm, gemv and ger all come down to.
#pragma once

#include "simulator/api/cublas/arguments.hpp"

namespace warpwise::cublas {

struct Product {
  std::int64_t m, n, k;
  Scalar alpha, beta;
  Array a, b, c;           ///< m x k, k x n and m x n.
  std::int64_t count = 1;  ///< Of the products in the batch.
};

void launch_product(Call& call, const Context& context, Product product);

}  // namespace warpwise::cublas
