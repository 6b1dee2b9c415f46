// Practice 25a: a matrix product with bias and ReLU in its epilogue.
#include <cstdint>

#include "exercise.hpp"
#include "support/ceil_div.hpp"
#include "support/cuda_check.hpp"

using namespace warpwise;  // For ceil_div.

void dense_relu_layer(const float* x, const float* weights, const float* bias, float* y, int m,
                      int n, int k) {
  // TODO
}
