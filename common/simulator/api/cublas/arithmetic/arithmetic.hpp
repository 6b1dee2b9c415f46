/// @file
/// The one computation of the cuBLAS stand-in that takes more than a pass over its operands.
#pragma once

#include <cstdint>

#include "simulator/device/call.hpp"

namespace warpwise::cublas {

/// c (m x n) += a (m x k) * b (k x n). Each is column-major, without gaps.
using AddProduct = void (*)(double* c, const double* a, const double* b, std::int64_t m,
                            std::int64_t n, std::int64_t k);

/// Fails as `unsupported` if the stand-in was built without Eigen.
AddProduct find_arithmetic(device::Call& call);

}  // namespace warpwise::cublas
