#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "scene.hpp"

namespace warpwise::testing {
namespace {

// Has a kernel update the second half of a new buffer, after `prepare` has seen that half.
HostCode update_new_memory(const std::function<void(int*, const Scene&)>& prepare) {
  return [prepare](const Scene& s) {
    constexpr std::size_t kHalf = 1 << 20;
    int* managed = nullptr;
    cudaMallocManaged(&managed, 2 * kHalf * sizeof(int));
    prepare(managed + kHalf, s);
    launch_add(managed + kHalf, nullptr);
    cudaDeviceSynchronize();
  };
}

TEST(NewManagedMemory, IsNotPromisedToHoldZeros) {
  const std::vector<std::string> says = {"warning: uninitialized", "managed memory usually"};
  expect_one(says, update_new_memory([](int*, const Scene& s) { launch_add(s.data, nullptr); }));
}

TEST(NewManagedMemory, IsWrittenByTheHostACopyOrTheSystem) {
  expect_silence(
      update_new_memory([](int* half, const Scene&) { std::fill_n(half, Scene::kCount, 0); }));
  expect_silence(
      update_new_memory([](int* half, const Scene&) { cudaMemset(half, 0, Scene::kBytes); }));
  expect_silence(update_new_memory([](int* half, const Scene& s) {
    launch_add(s.data, nullptr);
    cudaMemcpy(half, s.data, Scene::kBytes, kAcross);
  }));
  expect_silence(update_new_memory([](int* half, const Scene&) {
    const int zeros = open("/dev/zero", O_RDONLY);
    EXPECT_EQ(read(zeros, half, Scene::kBytes), ssize_t{Scene::kBytes});
    close(zeros);
  }));
}

}  // namespace
}  // namespace warpwise::testing
