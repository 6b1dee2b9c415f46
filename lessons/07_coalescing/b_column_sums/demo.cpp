// Finds the mean temperature of each month in a made-up record of 1,999 years.
#include <cmath>
#include <cstdio>
#include <numbers>
#include <string>
#include <vector>

#include "exercise.hpp"
#include "support/demo_checks.hpp"
#include "support/device_buffer.hpp"

int main() try {
  constexpr int kYears = 1999;
  constexpr int kMonths = 12;

  // The temperatures are whole degrees, so no sum is rounded, whatever its order.
  std::vector<float> record(kYears * kMonths);
  std::vector<double> expected(kMonths);
  for (int i = 0; i < kYears * kMonths; ++i) {
    const int month = i % kMonths;
    const double season = 12 - 9 * std::cos(2 * std::numbers::pi * month / kMonths);
    const int weather = i * 7 % 17 - 8;
    record[i] = static_cast<float>(std::round(season) + weather);
    expected[month] += record[i];
  }

  std::vector<float> sums(kMonths, NAN);
  const warpwise::DeviceBuffer<float> device_record(record.data(), record.size());
  warpwise::DeviceBuffer<float> device_sums(sums.data(), sums.size());
  column_sums(device_record.data(), device_sums.data(), kYears, kMonths);
  device_sums.download(sums.data());
  if (!warpwise::check_values("The list of sums", sums, [&](int i) { return expected[i]; }))
    return 1;

  std::printf("month   first year   mean of %d years\n", kYears);
  for (int month = 0; month < kMonths; ++month) {
    const float mean = sums[month] / kYears;
    const std::string bar(std::lround(2 * mean), '#');
    std::printf("%5d %12.0f %6.1f %s\n", month + 1, record[month], mean, bar.c_str());
  }
} catch (const warpwise::CudaError& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
