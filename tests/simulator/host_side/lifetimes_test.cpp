#include <array>
#include <cstdlib>
#include <memory>

#include "scene.hpp"

namespace warpwise::testing {
namespace {

cudaGraphExec_t capture_upload(const Scene& s, const void* from, std::size_t bytes) {
  return s.capture([&] { cudaMemcpyAsync(s.data, from, bytes, kUp, s.stream); });
}

[[gnu::noinline]] cudaGraphExec_t capture_upload_of_local(const Scene& s) {
  const std::array<int, 32> weights{};
  return capture_upload(s, weights.data(), sizeof weights);
}

TEST(GraphsHostMemory, MustNotBeFreedBeforeALaunch) {
  expect_one({"error: use-after-free", "freed at lifetimes_test.cpp"}, [](const Scene& s) {
    std::vector<int> host(Scene::kCount);
    cudaGraphExec_t graph = capture_upload(s, host.data(), Scene::kBytes);
    s.run(graph);
    host.resize(2 * Scene::kCount);
    s.run(graph);
  });
}

TEST(GraphsHostMemory, MayBeMeantIfItsAddressIsAllocatedAgain) {
  expect_one({"warning: use-after-free", "Another allocation"}, [](const Scene& s) {
    auto host = std::make_unique<std::array<int, 100>>();
    cudaGraphExec_t graph = capture_upload(s, host.get(), 400);
    host.reset();
    host = std::make_unique<std::array<int, 100>>();
    s.run(graph);
  });
}

TEST(GraphsHostMemory, MustNotBeFreedBeforeTheWait) {
  expect_one({"error: use-after-free", "may still be copying"}, [](const Scene& s) {
    const std::vector<int> host(32);
    cudaGraphLaunch(capture_upload(s, host.data(), 128), s.stream);
  });
}

TEST(GraphsHostMemory, MustStayInScope) {
  expect_one({"error: use-after-free", "`weights`, which has gone out of scope"},
             [](const Scene& s) { s.run(capture_upload_of_local(s)); });
  expect_one({"`step`, which has gone out of scope"}, [](const Scene& s) {
    cudaGraphExec_t graph = nullptr;
    {
      const int step = 1;
      graph = capture_upload(s, &step, sizeof step);
    }
    s.run(graph);
  });
}

TEST(GraphsHostMemory, MayEndAfterItsLastUse) {
  expect_silence([](const Scene& s) {
    const std::vector<int> host(32);
    s.run(capture_upload(s, host.data(), 128));
  });
  expect_silence([](const Scene& s) {
    int step = 0;
    cudaGraphExec_t graph = capture_upload(s, &step, sizeof step);
    for (step = 0; step < 3; ++step) s.run(graph);
  });
  expect_silence([](const Scene& s) {
    auto* host = new std::array<int, 32>();
    cudaGraphLaunch(capture_upload(s, host, sizeof *host), s.stream);
    cudaLaunchHostFunc(
        s.stream, [](void* done) { delete static_cast<std::array<int, 32>*>(done); }, host);
  });
}

TEST(GraphsHostMemory, MayBeReplacedByAnUpdate) {
  expect_silence([](const Scene& s) {
    cudaGraphExec_t executable = capture_upload_of_local(s);
    const std::vector<int> host(32);
    cudaGraph_t graph = nullptr;
    cudaStreamBeginCapture(s.stream, cudaStreamCaptureModeGlobal);
    cudaMemcpyAsync(s.data, host.data(), 128, kUp, s.stream);
    cudaStreamEndCapture(s.stream, &graph);
    cudaGraphExecUpdateResultInfo result;
    cudaGraphExecUpdate(executable, graph, &result);
    s.run(executable);
  });
}

TEST(AsyncCopy, NeedsRegisteredMemoryUntilTheWait) {
  const auto download = [](const Scene& s, std::vector<int>& host) {
    cudaHostRegister(host.data(), 4096, cudaHostRegisterDefault);
    cudaMemcpyAsync(host.data(), s.data, 4096, kDown, s.stream);
  };
  expect_silence([&](const Scene& s) {
    std::vector<int> host(1024);
    download(s, host);
    cudaStreamSynchronize(s.stream);
    cudaHostUnregister(host.data());
  });
  expect_one({"error: use-after-free", "registered", "may still be writing"}, [&](const Scene& s) {
    std::vector<int> host(1024);
    download(s, host);
  });
}

TEST(AsyncCopy, IsDoneWithPageableMemoryWhenItReturns) {
  expect_silence([](const Scene& s) {
    const std::vector<int> host(32);
    cudaMemcpyAsync(s.data, host.data(), 128, kUp, s.stream);
  });
}

TEST(Reset, DestroysBuffersStreamsAndEvents) {
  const auto after_reset = [](const std::function<void(const Scene&)>& use) {
    const std::vector<std::string> found = findings_of([&](const Scene& s) {
      cudaDeviceReset();
      use(s);
    });
    EXPECT_NE(found.at(0).find("cudaDeviceReset destroys every buffer"), std::string::npos);
    return found[0].substr(0, found[0].find(": ", sizeof "error"));
  };
  EXPECT_EQ(after_reset([](const Scene& s) { launch_add(s.data); }), "error: use-after-free");
  EXPECT_EQ(after_reset([](const Scene& s) { cudaMemset(s.data, 0, 4); }), "error: use-after-free");
  EXPECT_EQ(after_reset([](const Scene& s) { cudaStreamSynchronize(s.stream); }),
            "error: use-after-free");
  EXPECT_EQ(after_reset([](const Scene& s) { cudaEventRecord(s.stop); }), "error: use-after-free");
  EXPECT_EQ(after_reset([](const Scene& s) { cudaFree(s.data); }), "error: bad-free");
}

TEST(Reset, LeavesAnotherDeviceAndNewObjectsAlone) {
  use_profile("h100", 2);
  const Trial trial = run_trial("a reset of device 1", [] {
    cudaStream_t kept = nullptr, fresh = nullptr;
    cudaStreamCreate(&kept);
    cudaSetDevice(1);
    cudaDeviceReset();
    cudaStreamCreate(&fresh);
    cudaStreamSynchronize(fresh);
    cudaSetDevice(0);
    cudaStreamSynchronize(kept);
  });
  EXPECT_TRUE(trial.findings.empty());
}

TEST(Free, NamesTheRightFunction) {
  std::vector<int> host(1024);
  expect_one({"error: bad-free", "Use delete after new"},
             [&](const Scene&) { cudaFree(host.data()); });
  expect_one({"Use delete after new"}, [&](const Scene&) { cudaFreeHost(host.data()); });
  expect_one({"device memory", "Free it with cudaFree."},
             [](const Scene& s) { cudaFreeHost(s.data); });
  expect_one({"pinned host memory", "Free it with cudaFreeHost."}, [](const Scene&) {
    int* pinned = nullptr;
    cudaMallocHost(&pinned, 4);
    cudaFree(pinned);
  });
  expect_one({"cudaHostUnregister"}, [&](const Scene&) {
    cudaHostRegister(host.data(), 4096, cudaHostRegisterDefault);
    cudaFreeHost(host.data());
  });
  expect_one({"without &"}, [](const Scene& s) {
    int* data = s.data;
    cudaFree(static_cast<void*>(&data));
  });
}

}  // namespace
}  // namespace warpwise::testing
