// Follows rented bicycles between three places. Each day is one product of a matrix and a vector.
#include <cmath>
#include <cstdio>
#include <vector>

#include "exercise.hpp"
#include "support/demo_checks.hpp"
#include "support/device_buffer.hpp"

int main() try {
  constexpr int kPlaces = 3;
  constexpr int kDays = 10;
  // Element (row, col) is the share of the bicycles at place `col` that end the day at place `row`.
  const std::vector<float> shares = {0.6F, 0.2F, 0.3F, 0.3F, 0.7F, 0.2F, 0.1F, 0.1F, 0.5F};
  const warpwise::DeviceBuffer<float> a(shares.data(), shares.size());

  std::printf(
      "900 rented bicycles start at the station. Every day, fixed shares of them move\n"
      "between three places. A matrix holds the shares, and a vector holds the numbers\n"
      "of bicycles. Their product gives the numbers for the next day.\n\n"
      "day  station   campus     park\n");
  std::vector<float> today = {900, 0, 0};
  for (int day = 1; day <= kDays; ++day) {
    std::vector<float> next(kPlaces, NAN);
    const warpwise::DeviceBuffer<float> x(today.data(), kPlaces);
    warpwise::DeviceBuffer<float> y(next.data(), kPlaces);
    matrix_times_vector(a.data(), x.data(), y.data(), kPlaces, kPlaces);
    y.download(next.data());
    std::printf("%3d %8.1f %8.1f %8.1f\n", day, next[0], next[1], next[2]);

    const auto expected = [&](int row) {
      double sum = 0;
      for (int col = 0; col < kPlaces; ++col) sum += shares[row * kPlaces + col] * today[col];
      return sum;
    };
    if (!warpwise::check_values("The product", next, expected, 1e-3)) return 1;
    today = next;
  }
  std::printf("\nThe numbers change less every day, although the bicycles continue to move.\n");
  return 0;
} catch (const warpwise::CudaError& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
