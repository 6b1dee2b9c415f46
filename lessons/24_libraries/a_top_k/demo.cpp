// Finds the numbers with the longest Collatz sequences. Such a sequence halves an even number,
// turns an odd number v into 3 v + 1, and ends at 1.
#include <algorithm>
#include <cstdio>
#include <numeric>
#include <vector>

#include "exercise.hpp"
#include "support/demo_checks.hpp"
#include "support/device_buffer.hpp"

int main() try {
  constexpr int kCount = 10'000;
  constexpr int kTop = 10;
  std::vector<float> steps(kCount);
  for (int start = 1; start < kCount; ++start) {
    for (long v = start; v != 1; v = v % 2 == 0 ? v / 2 : 3 * v + 1) ++steps[start];
  }

  std::vector<float> top_steps(kTop);
  std::vector<int> top_starts(kTop);
  const warpwise::DeviceBuffer<float> scores(steps.data(), kCount);
  warpwise::DeviceBuffer<float> top_scores(top_steps.data(), kTop);
  warpwise::DeviceBuffer<int> top_indices(top_starts.data(), kTop);
  find_top_k(scores.data(), kCount, kTop, top_scores.data(), top_indices.data());
  top_scores.download(top_steps.data());
  top_indices.download(top_starts.data());

  std::printf("The longest Collatz sequences that start below %d\nstart  steps\n", kCount);
  for (int i = 0; i < kTop; ++i) std::printf("%5d  %5.0f\n", top_starts[i], top_steps[i]);

  std::vector<int> order(kCount);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](int a, int b) { return steps[a] > steps[b]; });
  const bool right =
      warpwise::check_values("The column of starts", top_starts, [&](int i) { return order[i]; }) &&
      warpwise::check_values("The column of steps", top_steps,
                             [&](int i) { return steps[order[i]]; });
  return right ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
