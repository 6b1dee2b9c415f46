// Two clouds of stars start at rest, and fall towards each other.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <vector>

#include "exercise.hpp"
#include "support/demo_checks.hpp"
#include "support/device_buffer.hpp"

namespace {

constexpr int kStars = 200;  // An array below holds every star's x, then every y, then every z.
constexpr float kMass = 1.0F / kStars;
constexpr float kSoftening = 0.2F;
constexpr float kTimeStep = 0.1F;

double expected_force(const std::vector<float>& place, int star, int axis) {
  double force = 0;
  for (int j = 0; j < kStars; ++j) {
    const auto gap = [&](int along) {
      return place[along * kStars + j] - place[along * kStars + star];
    };
    const double s = std::hypot(std::hypot(gap(0), gap(1), gap(2)), kSoftening);
    force += kMass * kMass * gap(axis) / (s * s * s);
  }
  return force;
}

void print_row(int step, const std::vector<float>& place) {
  std::vector<int> stars(64);
  for (int i = 0; i < kStars; ++i) ++stars[std::fmin(std::fmax(32 + 14 * place[i], 0), 63)];
  std::printf("step %2d  ", step);
  for (const int count : stars) std::putchar(" .:*#"[std::min((count + 4) / 5, 4)]);
  std::putchar('\n');
}

}  // namespace

int main() try {
  std::vector<float> place(3 * kStars);
  for (int i = 0; i < 3 * kStars; ++i) place[i] = 0.5 * std::sin(i * i);
  for (int i = 0; i < kStars; ++i) place[i] += i % 2 == 0 ? 1.5F : -1.5F;
  std::vector<float> speed(place.size());
  std::vector<float> force(place.size(), NAN);
  const warpwise::DeviceBuffer<float> mass(std::vector<float>(kStars, kMass).data(), kStars);
  warpwise::DeviceBuffer<float> places(place.size());
  warpwise::DeviceBuffer<float> forces(force.data(), force.size());
  const float* p = places.data();
  float* f = forces.data();

  std::printf("Where the stars are along x, from few (.) to many (#):\n");
  for (int step = 0; step <= 64; ++step) {
    places.upload(place.data());
    gravity_forces({p, p + kStars, p + 2 * kStars, mass.data(), kStars}, kSoftening,
                   {f, f + kStars, f + 2 * kStars});
    forces.download(force.data());
    const auto expected = [&](int i) { return expected_force(place, i % kStars, i / kStars); };
    if (step == 0 && !warpwise::check_values("The force", force, expected, 1e-6)) return 1;
    if (step % 4 == 0) print_row(step, place);
    for (int i = 0; i < 3 * kStars; ++i) {
      speed[i] += kTimeStep * force[i] / kMass;
      place[i] += kTimeStep * speed[i];
    }
  }
} catch (const warpwise::CudaError& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
