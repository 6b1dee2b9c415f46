// Checks and times a square product. On a GPU, give a size that fills it: ./course run 25 -- 4096
#include <cmath>
#include <cstdio>
#include <random>
#include <vector>

#include "exercise.hpp"
#include "support/demo_sizes.hpp"
#include "support/device_buffer.hpp"
#include "support/median_time.hpp"

namespace {

constexpr int kDefaultSize = 150;
constexpr int kLargestSize = 8192;

// Multiplies a square matrix by a vector. Every value here is a whole number, so nothing rounds.
std::vector<double> times(const std::vector<float>& matrix, const std::vector<double>& vector) {
  std::vector<double> result(vector.size());
  const float* element = matrix.data();
  for (double& sum : result) {
    for (const double factor : vector) sum += *element++ * factor;
  }
  return result;
}

template <typename T>
std::vector<T> whole_numbers(long count, int lowest, int highest) {
  static std::minstd_rand random(std::random_device{}());
  std::uniform_int_distribution<int> draw(lowest, highest);
  std::vector<T> numbers(count);
  for (T& number : numbers) number = draw(random);
  return numbers;
}

}  // namespace

int main(int argc, char** argv) try {
  const long size = warpwise::size_argument(argc, argv, kDefaultSize, kLargestSize);
  if (size == 0) return 2;
  const std::vector<float> a = whole_numbers<float>(size * size, -8, 8);
  const std::vector<float> b = whole_numbers<float>(size * size, -8, 8);
  std::vector<float> c(size * size, NAN);

  using Matrix = warpwise::DeviceBuffer<float>;
  const Matrix left(a.data(), a.size());
  const Matrix right(b.data(), b.size());
  Matrix product(c.data(), c.size());
  const double milliseconds = warpwise::median_ms(
      [&] { matrix_multiply(left.data(), right.data(), product.data(), size, size, size); });
  product.download(c.data());

  // The CPU would need minutes for the product. But if c is a times b, then c times any vector is
  // a times (b times that vector), which is quick and involves every element.
  const std::vector<double> probe = whole_numbers<double>(size, 1, 1000);
  if (times(c, probe) != times(a, times(b, probe))) {
    std::printf("The product of %ld x %ld is wrong. ./course check 25 says where.\n", size, size);
    return 1;
  }
  std::printf("The product of %ld x %ld is right: %.3f ms, %.2f trillion flops a second\n", size,
              size, milliseconds, 2 * std::pow(size, 3) / milliseconds / 1e9);
  std::printf("That is the median of 5 runs: measured on a GPU, modelled on the simulator.\n");
} catch (const warpwise::CudaError& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
