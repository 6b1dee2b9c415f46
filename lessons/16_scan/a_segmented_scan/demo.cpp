// Scans the page's example, and then counts the elements of segments of very different lengths.
#include <cstdio>
#include <vector>

#include "exercise.hpp"
#include "support/demo_checks.hpp"
#include "support/device_buffer.hpp"

namespace {

using warpwise::DeviceBuffer;

std::vector<float> scan(const std::vector<float>& values, const std::vector<int>& flags) {
  const int n = static_cast<int>(values.size());
  const DeviceBuffer<float> device_values(values.data(), n);
  const DeviceBuffer<int> device_flags(flags.data(), n);
  std::vector<float> totals(n);
  DeviceBuffer<float> device_totals(totals.data(), n);
  segmented_scan(device_values.data(), device_flags.data(), device_totals.data(), n);
  device_totals.download(totals.data());
  return totals;
}

template <typename T>
void print(const char* title, const std::vector<T>& values) {
  std::printf("%-6s", title);
  for (const T value : values) std::printf("%4g", static_cast<double>(value));
  std::printf("\n");
}

bool show_example() {
  const std::vector<float> values = {3, 1, 4, 1, 5, 9, 2, 6};
  const std::vector<int> flags = {1, 0, 0, 1, 1, 0, 0, 0};
  const std::vector<float> by_hand = {3, 4, 8, 1, 5, 14, 16, 22};
  const std::vector<float> totals = scan(values, flags);
  print("in", values);
  print("flags", flags);
  print("out", totals);
  return warpwise::check_values("out", totals, [&](int i) { return by_hand[i]; });
}

bool show_long_and_short_segments() {
  const std::vector<int> lengths = {3, 1000, 1, 70'000, 40};
  std::vector<int> flags;
  std::vector<int> counts;
  for (const int length : lengths) {
    for (int count = 1; count <= length; ++count) {
      flags.push_back(count == 1 ? 1 : 0);
      counts.push_back(count);
    }
  }
  const std::vector<float> totals = scan(std::vector<float>(flags.size(), 1), flags);
  std::printf("\nEvery value is 1, so these should be equal:\nlength   last total\n");
  int end = 0;
  for (const int length : lengths) {
    end += length;
    std::printf("%6d %12g\n", length, totals[end - 1]);
  }
  return warpwise::check_values("The long scan", totals, [&](int i) { return counts[i]; });
}

}  // namespace

int main() try {
  const bool right = show_example() && show_long_and_short_segments();
  return right ? 0 : 1;
} catch (const warpwise::CudaError& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
