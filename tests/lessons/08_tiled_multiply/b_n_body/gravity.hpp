/// @file
/// Computes forces on the CPU: by the contract, or with one of the usual mistakes.
#pragma once

#include <array>
#include <climits>
#include <cmath>
#include <vector>

#include "testing/random.hpp"
#include "testing/reference.hpp"

namespace warpwise::testing {

/// Bodies on the host, at random places and with random masses.
struct Cluster {
  explicit Cluster(int bodies)
      : count(bodies),
        x(random_values(count)),
        y(random_values(count)),
        z(random_values(count)),
        mass(random_values(count, 0.5, 3)) {}

  int count;
  std::vector<float> x, y, z, mass;
  float softening = 0.25F;
};

/// The defaults are the contract.
struct Law {
  int sign = 1;
  bool has_own_mass = true;
  bool squares_softening = true;
  bool cubes_distance = true;
  int first = 0;      ///< The first body that attracts.
  int end = INT_MAX;  ///< The first that does not.
};

/// The forces along x, y and z. Of a large cluster only some bodies are computed, because all would
/// take hours. The others may have any force that is a number.
inline std::array<Reference, 3> forces_in(const Cluster& cluster, const Law& law = {}) {
  constexpr int kRoundingsInATerm = 32;  // Enough for rsqrtf or powf too.
  const int stride = cluster.count > 10'000 ? cluster.count / 16 : 1;
  const double softening = cluster.softening;
  const double added = law.squares_softening ? softening * softening : softening;
  const float* x = cluster.x.data();
  const float* y = cluster.y.data();
  const float* z = cluster.z.data();
  const float* mass = cluster.mass.data();

  std::array<Reference, 3> forces;
  for (int i = 0; i < cluster.count; ++i) {
    if ((cluster.count - 1 - i) % stride != 0) {
      for (Reference& force : forces) force.push_back(0, INFINITY);
      continue;
    }
    double sum[3] = {};
    double magnitude[3] = {};
    for (int j = law.first; j < cluster.count && j < law.end; ++j) {
      const double d[3] = {double{x[j]} - x[i], double{y[j]} - y[i], double{z[j]} - z[i]};
      const double s_squared = d[0] * d[0] + d[1] * d[1] + d[2] * d[2] + added;
      const double strength = (law.has_own_mass ? mass[i] : 1.0) * mass[j] / s_squared /
                              (law.cubes_distance ? std::sqrt(s_squared) : 1);
      for (int axis = 0; axis < 3; ++axis) {
        sum[axis] += strength * d[axis];
        magnitude[axis] += std::fabs(strength * d[axis]);
      }
    }
    for (int axis = 0; axis < 3; ++axis) {
      forces[axis].push_back(law.sign * sum[axis],
                             rounding_bound(cluster.count + kRoundingsInATerm, magnitude[axis]));
    }
  }
  return forces;
}

}  // namespace warpwise::testing
