// Inverts three batches, and multiplies each matrix by its inverse to check it.
#include <cmath>
#include <cstdio>
#include <vector>

#include "exercise.hpp"
#include "support/demo_checks.hpp"
#include "support/device_buffer.hpp"

namespace {

void print_first(const std::vector<float>& a, const std::vector<float>& inverses, int n) {
  std::printf("The first matrix, and its inverse:\n");
  for (int row = 0; row < n; ++row) {
    for (int col = 0; col < n; ++col) std::printf("%4.0f", a[row * n + col]);
    std::printf("    |");
    for (int col = 0; col < n; ++col) std::printf("%9.4f", inverses[row * n + col]);
    std::printf("\n");
  }
}

bool invert_and_check(int n, int count) {
  const auto identity = [n](int i) { return i / n % n == i % n ? 1 : 0; };
  std::vector<float> a(count * n * n);
  for (int i = 0; i < count * n * n; ++i) a[i] = identity(i) == 1 ? 4 * n + i % 3 : i % 5 - 2;
  std::vector<float> inverses(a.size(), NAN);
  const warpwise::DeviceBuffer<float> device_a(a.data(), a.size());
  warpwise::DeviceBuffer<float> device_inverses(inverses.data(), inverses.size());
  invert_batch(device_a.data(), device_inverses.data(), n, count);
  device_inverses.download(inverses.data());
  if (n == 3) print_first(a, inverses, n);

  std::vector<double> products(a.size());
  double error = 0;
  for (int i = 0; i < count * n * n; ++i) {
    const float* row = &a[i - i % n];
    const float* column = &inverses[i - i % (n * n) + i % n];
    for (int k = 0; k < n; ++k) products[i] += double{row[k]} * column[k * n];
    error = std::fmax(error, std::abs(products[i] - identity(i)));
  }
  if (!warpwise::check_values("Matrix times inverse", products, identity, 1e-3)) return false;
  std::printf("%4d matrices of %2d x %2d: matrix times inverse is within %.1e of the identity\n",
              count, n, n, error);
  return true;
}

}  // namespace

int main() try {
  return invert_and_check(3, 2'000) && invert_and_check(12, 100) && invert_and_check(32, 10) ? 0
                                                                                             : 1;
} catch (const warpwise::CudaError& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
