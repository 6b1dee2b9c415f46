// Practice 19a: count the random points that fall inside a ball.
#include <curand_kernel.h>

#include "exercise.hpp"
#include "support/ceil_div.hpp"
#include "support/cuda_check.hpp"

using namespace warpwise;  // For ceil_div.

constexpr int kThreads = 256;

__global__ void count_hits(int* hits, int batches, int points, int dimensions, std::uint64_t seed) {
  const int batch = blockIdx.x * blockDim.x + threadIdx.x;
  if (batch >= batches) return;

  curandStatePhilox4_32_10_t state;
  curand_init(seed, batch, 0, &state);

  int inside = 0;
  for (int point = 0; point < points; ++point) {
    float squares = 0;
    for (int axis = 0; axis < dimensions; ++axis) {
      const float coordinate = curand_uniform(&state);
      squares += coordinate * coordinate;
    }
    if (squares <= 1) ++inside;
  }
  hits[batch] = inside;
}

void count_points_in_ball(int* hits, int batches, int points, int dimensions, std::uint64_t seed) {
  if (batches == 0) return;
  count_hits<<<ceil_div(batches, kThreads), kThreads>>>(hits, batches, points, dimensions, seed);
  CUDA_CHECK(cudaGetLastError());
}
