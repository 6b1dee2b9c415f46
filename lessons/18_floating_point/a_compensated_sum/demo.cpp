// Adds three arrays in three ways: with an ordinary loop, with Kahan's loop, and on the device.
#include <cmath>
#include <cstdio>
#include <numeric>
#include <vector>

#include "exercise.hpp"
#include "support/demo_checks.hpp"
#include "support/device_buffer.hpp"

namespace {

double kahan_sum(const std::vector<double>& terms) {
  double sum = 0;
  double lost = 0;
  for (const double value : terms) {
    const double term = value + lost;
    const double next = sum + term;
    lost = term - (next - sum);
    sum = next;
  }
  return sum;
}

bool compare(const char* title, const std::vector<double>& terms, double exact) {
  double sum = NAN;
  const warpwise::DeviceBuffer<double> device_terms(terms.data(), terms.size());
  warpwise::DeviceBuffer<double> device_sum(&sum, 1);
  compensated_sum(device_terms.data(), static_cast<int>(terms.size()), device_sum.data());
  device_sum.download(&sum);

  std::printf("%s\n", title);
  std::printf("  ordinary loop     %.17g\n", std::accumulate(terms.begin(), terms.end(), 0.0));
  std::printf("  Kahan's loop      %.17g\n", kahan_sum(terms));
  std::printf("  compensated_sum   %.17g\n", sum);
  std::printf("  should be         %.17g\n", exact);
  double magnitude = 0;
  for (const double term : terms) magnitude += std::abs(term);
  return warpwise::check_value("The sum", sum, exact, 2.3e-16 * exact + 1e-22 * magnitude);
}

// For each push on one body there is an opposite push on another, so only the first term remains.
std::vector<double> opposite_forces(int pairs, double remainder) {
  std::vector<double> terms = {remainder};
  for (int i = 0; i < pairs; ++i) terms.push_back(1e9 * (2 + std::sin(i)));
  for (int i = pairs; i > 0; --i) terms.push_back(-terms[i]);
  return terms;
}

}  // namespace

int main() try {
  bool right = compare("1 + 1e17 + 1 - 1e17", {1, 1e17, 1, -1e17}, 2);
  right &= compare("100,000 copies of 0.1", std::vector<double>(100'000, 0.1), 10'000);
  right &=
      compare("0.001, and 20,000 large terms that cancel", opposite_forces(10'000, 0.001), 0.001);
  return right ? 0 : 1;
} catch (const warpwise::CudaError& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
