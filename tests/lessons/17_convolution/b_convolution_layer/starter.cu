// Practice 17b: a convolution layer with several input channels and several output channels.
#include "exercise.hpp"
#include "support/ceil_div.hpp"
#include "support/cuda_check.hpp"

using namespace warpwise;  // For ceil_div.

void convolution_layer(const float* input, const float* weights, const float* bias, float* output,
                       LayerShape shape) {
  // TODO
}
