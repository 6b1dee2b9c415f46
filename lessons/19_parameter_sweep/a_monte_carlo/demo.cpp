// Estimates the volumes of balls, and compares them with the exact formula.
#include <cmath>
#include <cstdio>
#include <numbers>
#include <numeric>
#include <vector>

#include "exercise.hpp"
#include "support/demo_checks.hpp"
#include "support/device_buffer.hpp"

namespace {

constexpr int kBatches = 1024;
constexpr int kPoints = 100;
constexpr std::uint64_t kSeed = 2024;

double estimate_volume(int dimensions) {
  std::vector<int> hits(kBatches);
  warpwise::DeviceBuffer<int> device_hits(hits.data(), hits.size());
  count_points_in_ball(device_hits.data(), kBatches, kPoints, dimensions, kSeed);
  device_hits.download(hits.data());
  return std::exp2(dimensions) * std::accumulate(hits.begin(), hits.end(), 0.0) /
         (kBatches * kPoints);
}

}  // namespace

int main() try {
  std::printf("The volume of a ball of radius 1, from %d random points\n", kBatches * kPoints);
  std::printf("dimensions  estimate     exact  typical error\n");
  for (const int dimensions : {2, 3, 5, 8}) {
    const double half = dimensions / 2.0;
    const double exact = std::pow(std::numbers::pi, half) / std::tgamma(half + 1);
    // The standard deviation of an estimate from so many independent points.
    const double error = std::sqrt(exact * (std::exp2(dimensions) - exact) / (kBatches * kPoints));
    const double estimate = estimate_volume(dimensions);
    std::printf("%10d  %8.4f  %8.4f  %13.4f\n", dimensions, estimate, exact, error);
    if (!warpwise::check_value("The estimate", estimate, exact, 4 * error)) return 1;
  }
} catch (const warpwise::CudaError& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
