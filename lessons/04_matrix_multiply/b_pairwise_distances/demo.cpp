// Finds the nearest of five shops for every place on a map, and draws the map.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <vector>

#include "exercise.hpp"
#include "support/demo_checks.hpp"
#include "support/device_buffer.hpp"

namespace {

constexpr int kRows = 18;
constexpr int kCols = 60;
constexpr int kPlaces = kRows * kCols;
constexpr int kShops = 5;

char letter_of_nearest(const float* distances) {
  const float* nearest = std::min_element(distances, distances + kShops);
  if (std::isnan(*nearest)) return '?';
  return *nearest < 0.5F ? '#' : static_cast<char>('a' + (nearest - distances));
}

}  // namespace

int main() try {
  const std::vector<float> shops = {8, 6, 30, 4, 52, 12, 14, 28, 38, 24};
  std::vector<float> places;
  for (int row = 0; row < kRows; ++row) {
    for (int col = 0; col < kCols; ++col) {
      places.push_back(col);
      places.push_back(2 * row);  // A character is about twice as tall as it is wide.
    }
  }

  std::vector<float> distances(kPlaces * kShops, NAN);
  const warpwise::DeviceBuffer<float> a(places.data(), places.size());
  const warpwise::DeviceBuffer<float> b(shops.data(), shops.size());
  warpwise::DeviceBuffer<float> device_distances(distances.data(), distances.size());
  pairwise_distances(a.data(), b.data(), device_distances.data(), kPlaces, kShops, 2);
  device_distances.download(distances.data());

  std::printf(
      "Each '#' is a shop. Every other place shows the letter of its nearest shop.\n"
      "Such a map is called a Voronoi diagram. A '?' has no distance.\n\n");
  for (int place = 0; place < kPlaces; ++place) {
    std::putchar(letter_of_nearest(&distances[place * kShops]));
    if (place % kCols == kCols - 1) std::putchar('\n');
  }

  const auto expected = [&](int i) {
    const float* place = &places[2 * (i / kShops)];
    const float* shop = &shops[2 * (i % kShops)];
    return std::hypot(place[0] - shop[0], place[1] - shop[1]);
  };
  return warpwise::check_values("The table of distances", distances, expected, 1e-3) ? 0 : 1;
} catch (const warpwise::CudaError& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
