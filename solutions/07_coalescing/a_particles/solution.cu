// Practice 07a: move particles that arrive as an array of structs.
#include "exercise.hpp"
#include "support/ceil_div.hpp"
#include "support/cuda_check.hpp"

using namespace warpwise;  // For ceil_div.

constexpr int kThreads = 256;

enum Field { kX, kY, kZ, kSpeedX, kSpeedY, kSpeedZ, kMass, kCharge };

// A struct of arrays: all the x first, then all the y, and so on.
__device__ int slot(Field field, int particle, int count) { return field * count + particle; }

__global__ void pack(const Particle* particles, float* state, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  const Particle particle = particles[i];
  state[slot(kX, i, count)] = particle.x;
  state[slot(kY, i, count)] = particle.y;
  state[slot(kZ, i, count)] = particle.z;
  state[slot(kSpeedX, i, count)] = particle.speed_x;
  state[slot(kSpeedY, i, count)] = particle.speed_y;
  state[slot(kSpeedZ, i, count)] = particle.speed_z;
  state[slot(kMass, i, count)] = particle.mass;
  state[slot(kCharge, i, count)] = particle.charge;
}

__global__ void step(float* state, int count, float gravity, float seconds) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  float speed_y = state[slot(kSpeedY, i, count)] - gravity * seconds;
  float y = state[slot(kY, i, count)] + speed_y * seconds;
  if (y < 0) {
    y = -y;
    speed_y = -speed_y;
  }
  state[slot(kY, i, count)] = y;
  state[slot(kSpeedY, i, count)] = speed_y;
  state[slot(kX, i, count)] += state[slot(kSpeedX, i, count)] * seconds;
  state[slot(kZ, i, count)] += state[slot(kSpeedZ, i, count)] * seconds;
}

__global__ void unpack(const float* state, Particle* particles, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  particles[i].x = state[slot(kX, i, count)];
  particles[i].y = state[slot(kY, i, count)];
  particles[i].z = state[slot(kZ, i, count)];
  particles[i].speed_x = state[slot(kSpeedX, i, count)];
  particles[i].speed_y = state[slot(kSpeedY, i, count)];
  particles[i].speed_z = state[slot(kSpeedZ, i, count)];
  particles[i].mass = state[slot(kMass, i, count)];
  particles[i].charge = state[slot(kCharge, i, count)];
}

void pack_particles(const Particle* particles, float* state, int count) {
  if (count == 0) return;
  pack<<<ceil_div(count, kThreads), kThreads>>>(particles, state, count);
  CUDA_CHECK(cudaGetLastError());
}

void step_particles(float* state, int count, float gravity, float seconds) {
  if (count == 0) return;
  step<<<ceil_div(count, kThreads), kThreads>>>(state, count, gravity, seconds);
  CUDA_CHECK(cudaGetLastError());
}

void unpack_particles(const float* state, Particle* particles, int count) {
  if (count == 0) return;
  unpack<<<ceil_div(count, kThreads), kThreads>>>(state, particles, count);
  CUDA_CHECK(cudaGetLastError());
}
