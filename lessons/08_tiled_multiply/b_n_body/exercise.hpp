/// @file
/// The contract of practice problem 08b: the force of gravity on each of many bodies.
#pragma once

/// Bodies, as a struct of arrays. Each array is in device memory and has `count` elements.
struct BodyArrays {
  const float* x;     ///< The first coordinate of each body, from -1,000 to 1,000.
  const float* y;     ///< The second coordinate, in the same range.
  const float* z;     ///< The third coordinate, in the same range.
  const float* mass;  ///< From 0 to 1,000.
  int count;          ///< From 0 to 1,000,000.
};

/// One force for each body. Each array is in device memory and has an element for each body.
struct ForceArrays {
  float* x;  ///< The force along the x axis.
  float* y;  ///< The force along the y axis.
  float* z;  ///< The force along the z axis.
};

/// Computes the total force with which all the bodies attract each body.
///
/// Let `dx = x[j] - x[i]`, and likewise `dy` and `dz`. With
/// `s = sqrt(dx * dx + dy * dy + dz * dz + softening * softening)`, body `j` adds
/// `mass[i] * mass[j] * dx / (s * s * s)` to `forces.x[i]`, and likewise for y and z. The precision
/// of `float` is enough, with the terms in any order. The function may return before the kernel
/// has finished. If there are no bodies it does nothing.
///
/// With 1,000 bodies or more, at least `count / 8` threads share the work. They load at most
/// `count * count / 2` floats from global memory: an eighth of four floats for each `i` and `j`.
///
/// @param bodies     they stay unchanged; several may be at the same place
/// @param softening  from 0.01 to 100
/// @param forces     receives the forces; what it held before is ignored
/// @throws warpwise::CudaError if the launch fails
void gravity_forces(BodyArrays bodies, float softening, ForceArrays forces);
