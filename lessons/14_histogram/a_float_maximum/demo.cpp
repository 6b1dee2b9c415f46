// Finds the highest temperature at 32 imaginary stations between the equator and the pole.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <vector>

#include "exercise.hpp"
#include "support/demo_checks.hpp"
#include "support/device_buffer.hpp"

namespace {

constexpr int kReadings = 100'000;

int latitude_of(int station) { return station * 90 / (kStations - 1); }

// Colder towards the pole, with a slow wave for the seasons and a fast one for the days.
float temperature_at(int station, int time) {
  return 27 - 0.7f * latitude_of(station) + 8 * std::sin(time * 1e-4f) + 4 * std::sin(time * 0.03f);
}

}  // namespace

int main() try {
  std::vector<float> temperatures(kReadings);
  std::vector<unsigned char> stations(kReadings);
  std::vector<float> expected(kStations, -INFINITY);
  for (int i = 0; i < kReadings; ++i) {
    stations[i] = i * 7919 % 1009 % kStations;  // An irregular order of arrival.
    temperatures[i] = temperature_at(stations[i], i);
    expected[stations[i]] = std::max(expected[stations[i]], temperatures[i]);
  }

  std::vector<float> maxima(kStations, NAN);
  const warpwise::DeviceBuffer<float> device_temperatures(temperatures.data(), kReadings);
  const warpwise::DeviceBuffer<unsigned char> device_stations(stations.data(), kReadings);
  warpwise::DeviceBuffer<float> device_maxima(maxima.data(), kStations);
  station_maxima(device_temperatures.data(), device_stations.data(), device_maxima.data(),
                 kReadings);
  device_maxima.download(maxima.data());

  std::printf("%d readings; every third station is shown.\n\n", kReadings);
  std::printf("station  latitude  highest temperature\n");
  for (int station = 0; station < kStations; station += 3) {
    std::printf("%7d  %8d  %6.2f ", station, latitude_of(station), maxima[station]);
    for (int mark = -30; mark < 50 && mark < maxima[station]; mark += 2) {
      std::putchar(mark < 0 ? '-' : '+');
    }
    std::putchar('\n');
  }
  const auto expected_at = [&](std::size_t station) { return expected[station]; };
  return warpwise::check_values("The array of maxima", maxima, expected_at) ? 0 : 1;
} catch (const warpwise::CudaError& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
