// Odd arguments whose result alone does not show that the simulator handles them well.
#include "scene.hpp"

namespace warpwise::testing {
namespace {

cudaError_t try_texture(cudaResourceDesc resource) {
  const cudaTextureDesc sampling{};
  cudaTextureObject_t texture = 0;
  const cudaError_t error = cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
  cudaDestroyTextureObject(texture);
  return error;
}

void create_rows(void* memory, std::size_t width, std::size_t height, std::size_t pitch) {
  cudaResourceDesc resource{.resType = cudaResourceTypePitch2D};
  resource.res.pitch2D = {memory, {32, 0, 0, 0, cudaChannelFormatKindFloat}, width, height, pitch};
  EXPECT_EQ(try_texture(resource), cudaSuccess);
}

TEST(Texture, IsCreatedAsOnACardButWarnedAboutIfItLeavesItsBuffer) {
  expect_silence([](const Scene& s) { create_rows(s.data, 256, 256, 1024); });
  expect_silence([](const Scene& s) { create_rows(s.data, 256, 0, 1024); });
  expect_one({"warning: out-of-bounds", "spans 263168 bytes, but only 262144"},
             [](const Scene& s) { create_rows(s.data, 256, 257, 1024); });
  expect_one({"warning: out-of-bounds", "1024 bytes wide, but its pitch is only 256"},
             [](const Scene& s) { create_rows(s.data, 256, 256, 256); });
  expect_one({"warning: host-pointer"}, [](const Scene& /*s*/) {
    alignas(512) static float on_host[32];
    create_rows(on_host, 32, 1, 128);
  });
}

// Managed memory has been tried on the simulator alone.
TEST(ManagedMemory, NeedsOneOfItsTwoFlags) {
  const auto allocate = [](std::size_t bytes, unsigned flags) {
    void* memory = nullptr;
    const cudaError_t error = cudaMallocManaged(&memory, bytes, flags);
    cudaFree(memory);
    return error;
  };
  expect_silence([&](const Scene& /*s*/) {
    EXPECT_EQ(allocate(0, cudaMemAttachGlobal), cudaSuccess);
    EXPECT_EQ(allocate(4, cudaMemAttachHost), cudaSuccess);
  });
  expect_one({"api-error", "cudaMemAttachGlobal"},
             [&](const Scene& /*s*/) { EXPECT_EQ(allocate(4, 0), cudaErrorInvalidValue); });
}

TEST(Reset, SaysThatItDoesNotCureAFailedKernel) {
  const std::vector<std::string> found = findings_of([](const Scene& /*s*/) {
    launch_add(nullptr);
    cudaDeviceReset();
    EXPECT_EQ(cudaFree(nullptr), cudaErrorDevicesUnavailable);
  });
  ASSERT_GE(found.size(), 2U);
  EXPECT_NE(found[1].find("the program has to be started again"), std::string::npos) << found[1];
}

}  // namespace
}  // namespace warpwise::testing
