// Practice 08b: the force of gravity on each of many bodies.
#include "exercise.hpp"
#include "support/ceil_div.hpp"
#include "support/cuda_check.hpp"

using namespace warpwise;  // For ceil_div.

constexpr int kTile = 128;  // The bodies in a tile, and the threads in a block.

struct Body {
  float x, y, z, mass;
};

// Beyond the last body it returns one with no mass, which attracts nothing.
__device__ Body load_body(const BodyArrays& bodies, int index) {
  if (index >= bodies.count) return {0, 0, 0, 0};
  return {bodies.x[index], bodies.y[index], bodies.z[index], bodies.mass[index]};
}

__global__ void add_up_forces(BodyArrays bodies, float softening, ForceArrays forces) {
  __shared__ Body tile[kTile];

  const int i = blockIdx.x * kTile + threadIdx.x;
  const Body own = load_body(bodies, i);

  float sum_x = 0;
  float sum_y = 0;
  float sum_z = 0;
  for (int start = 0; start < bodies.count; start += kTile) {
    tile[threadIdx.x] = load_body(bodies, start + threadIdx.x);
    __syncthreads();  // Nobody reads the tile until it is full.

    for (int j = 0; j < kTile; ++j) {
      const Body other = tile[j];
      const float dx = other.x - own.x;
      const float dy = other.y - own.y;
      const float dz = other.z - own.z;
      const float s_squared = dx * dx + dy * dy + dz * dz + softening * softening;
      const float strength = other.mass / (s_squared * sqrtf(s_squared));
      sum_x += strength * dx;
      sum_y += strength * dy;
      sum_z += strength * dz;
    }
    __syncthreads();  // Nobody refills it until everyone has read it.
  }

  if (i < bodies.count) {
    forces.x[i] = own.mass * sum_x;
    forces.y[i] = own.mass * sum_y;
    forces.z[i] = own.mass * sum_z;
  }
}

void gravity_forces(BodyArrays bodies, float softening, ForceArrays forces) {
  if (bodies.count == 0) return;
  add_up_forces<<<ceil_div(bodies.count, kTile), kTile>>>(bodies, softening, forces);
  CUDA_CHECK(cudaGetLastError());
}
