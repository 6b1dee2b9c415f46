#include <sys/mman.h>

#include <array>
#include <cstdlib>
#include <thread>

#include "scene.hpp"

namespace warpwise::testing {
namespace {

TEST(PageableUpload, MayNotHaveArrivedForANonBlockingStream) {
  const std::vector<int> host(Scene::kCount);
  expect_one({"warning: stream-race", "may not have arrived", "`add`"}, [&](const Scene& s) {
    cudaMemcpy(s.data, host.data(), Scene::kBytes, kUp);
    launch_add(s.data, s.stream);
  });
}

TEST(PageableUpload, HasArrivedForWhateverWaits) {
  const std::vector<int> host(Scene::kCount);
  const auto upload_then = [&](const HostCode& rest) {
    return [&host, rest](const Scene& s) {
      cudaMemcpy(s.data, host.data(), Scene::kBytes, kUp);
      rest(s);
    };
  };
  expect_silence(upload_then([](const Scene& s) { launch_add(s.data, s.blocking); }));
  expect_silence(upload_then([](const Scene& s) { launch_add(s.spare, s.stream); }));
  expect_silence(upload_then([](const Scene& s) {
    cudaStreamSynchronize(nullptr);
    launch_add(s.data, s.stream);
  }));
  expect_silence(upload_then([](const Scene& s) {
    cudaEventRecord(s.stop);
    cudaStreamWaitEvent(s.stream, s.stop);
    launch_add(s.data, s.stream);
  }));
}

TEST(PageableUpload, WaitsForEarlierWork) {
  const std::vector<int> host(Scene::kCount);
  expect_silence([&](const Scene& s) {
    launch_add(s.spare, s.blocking);
    cudaMemcpy(s.data, host.data(), Scene::kBytes, kUp);
    launch_add(s.spare, s.stream);
  });
}

TEST(PinnedUpload, HasArrivedWhenItReturns) {
  expect_silence([](const Scene& s) {
    int* pinned = nullptr;
    cudaMallocHost(&pinned, Scene::kBytes);
    cudaMemcpy(s.data, pinned, Scene::kBytes, kUp);
    launch_add(s.data, s.stream);
  });
}

TEST(Overlap, IsFoundInEitherDirectionAndInRows) {
  const std::vector<std::string> says = {"error: bad-copy", "overlap"};
  expect_one(says, [](const Scene& s) { cudaMemcpy(s.data + 1, s.data, 8, kAcross); });
  expect_one(says, [](const Scene& s) { cudaMemcpyAsync(s.data, s.data + 1, 8, kAcross); });
  expect_one(says,
             [](const Scene& s) { cudaMemcpy2D(s.data + 16, 64, s.data, 64, 32, 4, kAcross); });
  std::vector<int> host(8);
  expect_one(says,
             [&](const Scene&) { cudaMemcpy(&host[1], host.data(), 8, cudaMemcpyHostToHost); });
}

TEST(Overlap, IsNotMereNeighbourhood) {
  expect_silence([](const Scene& s) {
    cudaMemcpy(s.data + 2, s.data, 8, kAcross);
    cudaMemcpy(s.data, s.data, 64, kAcross);
    cudaMemcpy2D(s.data + 8, 64, s.data, 64, 32, 4, kAcross);
  });
}

TEST(HostArray, OnTheHeapIsNotOverrun) {
  std::vector<int> host(64);
  expect_one({"error: bad-copy", "spans 1024 bytes of its source", "holds 256 bytes"},
             [&](const Scene& s) { cudaMemcpy(s.data, host.data(), 1024, kUp); });
  expect_one({"from byte 128 of its destination"},
             [&](const Scene& s) { cudaMemcpyAsync(&host[32], s.data, 132, kDown, s.stream); });
  expect_one({"spans 272 bytes"},
             [&](const Scene& s) { cudaMemcpy2D(s.data, 16, host.data(), 64, 16, 5, kUp); });
  expect_silence([&](const Scene& s) {
    cudaMemcpy(&host[32], s.data, 128, kDown);
    cudaMemcpy2D(s.data, 16, &host[12], 64, 16, 4, kUp);
  });
}

TEST(HostArray, IsFoundFromAnyOfItsBytes) {
  for (const std::size_t bytes : {2, 17, 31, 32, 1000, 4095, 1 << 20, (1 << 22) - 1}) {
    std::vector<char> host(bytes);
    for (const std::size_t rest : {std::size_t{1}, std::min(bytes / 2, Scene::kCount)}) {
      char* from = &host[bytes - rest];
      expect_silence([&](const Scene& s) { cudaMemcpy(s.data, from, rest, kUp); });
      expect_one({fmt::format("holds {} bytes", bytes)},
                 [&](const Scene& s) { cudaMemcpy(s.data, from, rest + 1, kUp); });
    }
  }
}

TEST(HostArray, HasTheSizeThatItsAllocatorWasLastGiven) {
  const auto expect_size = [](void* block, std::size_t bytes) {
    expect_silence([&](const Scene& s) { cudaMemcpy(block, s.data, bytes, kDown); });
    expect_one({"bad-copy"}, [&](const Scene& s) { cudaMemcpy(block, s.data, bytes + 1, kDown); });
    std::free(block);
  };
  expect_size(std::calloc(10, 4), 40);
  expect_size(std::aligned_alloc(256, 512), 512);
  void* aligned = nullptr;
  ASSERT_EQ(posix_memalign(&aligned, 4096, 100), 0);
  expect_size(aligned, 100);
  expect_size(std::realloc(std::calloc(1, 4000), 100), 100);
  expect_size(std::realloc(std::calloc(1, 100), 4000), 4000);
}

TEST(HostArray, IsKnownWhileOtherThreadsAllocate) {
  std::vector<std::jthread> threads(3);
  for (std::jthread& thread : threads) {
    thread = std::jthread([](const std::stop_token& stop) {
      std::vector<std::string> kept(100);
      for (std::size_t i = 0; !stop.stop_requested(); ++i)
        kept[i % 100] = std::string(i % 999, ' ');
    });
  }
  expect_silence([](const Scene& s) {
    for (std::size_t bytes = 1; bytes < 2000; ++bytes) {
      std::vector<char> host(bytes);
      cudaMemcpy(host.data(), s.data, bytes, kDown);
    }
  });
  std::vector<char> host(1000);
  expect_one({"bad-copy"}, [&](const Scene& s) { cudaMemcpy(host.data(), s.data, 1001, kDown); });
}

TEST(HostArray, OnTheStackIsNotOverrun) {
  expect_one({"error: bad-copy", "`results`, which holds 32 bytes"}, [](const Scene& s) {
    std::array<int, 8> results{};
    cudaMemcpy(results.data(), s.data, sizeof results + 4, kDown);
  });
  expect_one({"`values`, which holds 24 bytes", "without &"}, [](const Scene& s) {
    std::vector<int> values(100);
    cudaMemcpy(&values, s.data, 400, kDown);
  });
  expect_one({"a local variable of the host, which holds at most"},
             [](const Scene& s) { cudaMemcpy(s.data, std::array<int, 8>{}.data(), 4096, kUp); });
}

TEST(HostArray, OnTheStackIsNotTakenForAnEarlierOrLaterOne) {
  expect_silence([](const Scene& s) {
    {
      std::array<int, 2> small{};
      cudaMemcpy(small.data(), s.data, sizeof small, kDown);
    }
    {
      std::array<int, 200> large{};
      cudaMemcpy(large.data(), s.data, sizeof large, kDown);
    }
    cudaMemcpy(s.data, std::array<int, 64>{}.data(), 256, kUp);
    int last = 0;
    cudaMemcpy(&last, s.data, sizeof last, kDown);
  });
}

TEST(HostArray, ThatIsStaticIsNotOverrun) {
  static std::array<int, 16> table;
  expect_one({"error: bad-copy", "`table`, which holds 64 bytes"},
             [](const Scene& s) { cudaMemcpy(table.data(), s.data, 68, kDown); });
  expect_silence([](const Scene& s) { cudaMemcpy(&table[1], s.data, 60, kDown); });
}

TEST(HostArray, OfUnknownSizeIsTrusted) {
  void* pages =
      mmap(nullptr, Scene::kBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  expect_silence([&](const Scene& s) { cudaMemcpy(pages, s.data, Scene::kBytes, kDown); });
  munmap(pages, Scene::kBytes);
}

}  // namespace
}  // namespace warpwise::testing
