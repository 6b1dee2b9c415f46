// Practice 02b: apply ReLU with a grid that the caller chooses.
#include "exercise.hpp"
#include "support/cuda_check.hpp"

void apply_relu(const float* in, float* out, int n, int blocks, int threads) {
  // TODO: Write a kernel above this function, and launch it here.
}
