// Practice 07a: move particles that arrive as an array of structs.
#include "exercise.hpp"
#include "support/ceil_div.hpp"
#include "support/cuda_check.hpp"

using namespace warpwise;  // For ceil_div.

// TODO: write these three functions.

void pack_particles(const Particle* particles, float* state, int count) {}

void step_particles(float* state, int count, float gravity, float seconds) {}

void unpack_particles(const float* state, Particle* particles, int count) {}
