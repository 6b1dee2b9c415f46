// Times both kernels. On a GPU, give a size that outgrows its cache: ./course run 07 -- 4096
#include <cstdio>
#include <numeric>
#include <vector>

#include "exercise.hpp"
#include "support/demo_sizes.hpp"
#include "support/device_buffer.hpp"
#include "support/median_time.hpp"

namespace {

using warpwise::DeviceBuffer;

constexpr int kDefaultSide = 256;
constexpr int kLargestSide = 8192;

// Both kernels need three floats of memory traffic for each element: two loads and a store.
template <typename Work>
void print_time(const char* name, int elements, Work work) {
  const double median = warpwise::median_ms(work);
  const double useful_bytes = 3.0 * sizeof(float) * elements;
  std::printf("%-13s %8.3f ms %7.0f GB/s of useful data\n", name, median,
              useful_bytes / median / 1e6);
}

DeviceBuffer<float> counting_up(int count) {
  std::vector<float> values(count);
  std::iota(values.begin(), values.end(), 0);
  return {values.data(), values.size()};
}

}  // namespace

int main(int argc, char** argv) try {
  const int side = warpwise::size_argument(argc, argv, kDefaultSide, kLargestSide);
  if (side == 0) return 2;
  const int count = side * side;
  std::printf("Matrices of %d x %d, and %d particles\n", side, side, count);

  const DeviceBuffer<float> a = counting_up(count);
  const DeviceBuffer<float> b = counting_up(count);
  DeviceBuffer<float> c(count);
  print_time("matrix_add", count, [&] { matrix_add(a.data(), b.data(), c.data(), side, side); });

  DeviceBuffer<float> particles = counting_up(count * kFields);
  print_time("move_along_x", count, [&] { move_along_x(particles.data(), count, 0.5F); });
  std::printf("Each time is the median of 5 runs: measured on a GPU, modelled on the simulator.\n");
} catch (const warpwise::CudaError& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
