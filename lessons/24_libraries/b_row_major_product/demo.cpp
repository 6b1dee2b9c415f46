// Reads digits from noisy pictures. The weights of each output are the picture of one digit.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <numeric>
#include <random>
#include <vector>

#include "exercise.hpp"
#include "support/demo_checks.hpp"
#include "support/device_buffer.hpp"

using warpwise::DeviceBuffer;

constexpr int kDigits = 10, kWidth = 3, kHeight = 5, kPixels = kWidth * kHeight;
constexpr const char* kFont[kHeight] = {
    "### # ####### ################",  //
    "# ###   #  ## ##  #    ## ## #",  //
    "# # # ###############  #######",  //
    "# # # #    #  #  ## #  ## #  #",  //
    "############  #######  #######",  //
};
constexpr int kShown[] = {3, 1, 4, 1, 5, 9, 2, 6}, kBatch = std::size(kShown);

int main() try {
  std::vector<float> w, x, y(kBatch * kDigits, NAN);
  for (int i = 0; i < kDigits * kPixels; ++i) {
    w.push_back(kFont[i % kPixels / kWidth][i / kPixels * kWidth + i % kWidth] == '#' ? 1 : -1);
  }
  std::mt19937 engine(1);  // NOLINT(bugprone-random-generator-seed): the same noise in every run.
  std::uniform_real_distribution<float> noise(-1, 1);
  for (const int digit : kShown) {
    for (int i = 0; i < kPixels; ++i) x.push_back(w[digit * kPixels + i] + noise(engine));
  }

  cublasHandle_t handle = nullptr;
  if (const cublasStatus_t status = cublasCreate(&handle); status != CUBLAS_STATUS_SUCCESS) {
    std::fprintf(stderr, "cublasCreate failed: %s\n", cublasGetStatusString(status));
    return 1;
  }
  const DeviceBuffer<float> device_x(x.data(), x.size()), device_w(w.data(), w.size());
  DeviceBuffer<float> device_y(y.data(), y.size());
  linear_layer(handle, device_x.data(), device_w.data(), device_y.data(), kBatch, kPixels, kDigits,
               kDigits);
  device_y.download(y.data());
  cublasDestroy(handle);

  std::printf("%d noisy pictures, and the digit whose output is the largest for each:\n\n", kBatch);
  for (int row = 0; row < kHeight; ++row) {
    for (int i = 0; i < kBatch * kWidth; ++i) {
      const float level = x[i / kWidth * kPixels + row * kWidth + i % kWidth];
      std::printf("%s%c", i % kWidth == 0 ? "    " : "",
                  level > 0.5f    ? '#'
                  : level > 0     ? '+'
                  : level > -0.5f ? '.'
                                  : ' ');
    }
    std::printf("\n");
  }
  std::printf("\n");
  for (auto scores = y.begin(); scores != y.end(); scores += kDigits) {
    std::printf("     %td ", std::max_element(scores, scores + kDigits) - scores);
  }
  std::printf("\n");
  const auto expected = [&](int i) {
    const float* sample = &x[i / kDigits * kPixels];
    return std::inner_product(sample, sample + kPixels, &w[i % kDigits * kPixels], 0.0);
  };
  return warpwise::check_values("y", y, expected, 1e-3) ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
