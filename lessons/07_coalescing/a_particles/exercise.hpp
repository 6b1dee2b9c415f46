/// @file
/// The contract of practice problem 07a: move particles that arrive as an array of structs.
///
/// All pointers point to device memory from `cudaMalloc`, and no data is copied to the host.
/// `count` is the number of particles, from 0 to 2^27. If it is 0, the functions do nothing.
///
/// `state` has room for #kParticleFloats floats for each particle, after `count` is rounded up to a
/// multiple of 32. Only these functions look inside it, so its layout is yours to choose.
///
/// Each function may return before its kernels have finished, and throws warpwise::CudaError if a
/// launch is refused. With 4,096 particles, at least 512 threads share the work of each function
/// that launches a kernel.
#pragma once

/// One particle, as the rest of the program stores it.
struct Particle {
  float x;        ///< Position along x.
  float y;        ///< Height above the floor.
  float z;        ///< Position along z.
  float speed_x;  ///< Speed along x.
  float speed_y;  ///< Speed upwards.
  float speed_z;  ///< Speed along z.
  float mass;     ///< Mass, which a step does not use.
  float charge;   ///< Electric charge, which a step does not use.
};

/// The number of floats in a Particle.
constexpr int kParticleFloats = 8;

/// Copies `particles`, which stay unchanged, into `state`. What `state` held before is ignored.
void pack_particles(const Particle* particles, float* state, int count);

/// Moves every particle in `state` by one step, in a kernel.
///
/// First `gravity * seconds` is subtracted from `speed_y`. Then each of `x`, `y` and `z` grows by
/// its speed times `seconds`. If `y` is then below 0, both `y` and `speed_y` change their sign.
///
/// With 4,096 particles, loads and stores together access at most 2.5 sectors for each particle.
void step_particles(float* state, int count, float gravity, float seconds);

/// Copies all fields from `state`, which stays unchanged, to `particles`, in their original order.
/// This need not be the array that was packed, and what it held before is ignored.
void unpack_particles(const float* state, Particle* particles, int count);
