#include "scene.hpp"

namespace warpwise::testing {
namespace {

TEST(Escape, IsFoundByTheMemoryThatItSharesWithTheGraph) {
  expect_one({"warning: escaped-capture", "`add`", "the default stream"}, [](const Scene& s) {
    cudaGraphExec_t graph = s.capture([&] {
      launch_add(s.data, s.stream);
      launch_add(s.data);
    });
    cudaDeviceSynchronize();
    s.run(graph);
    s.run(graph);
  });
  expect_one({"cudaMemsetAsync", "the default stream"}, [](const Scene& s) {
    cudaGraphExec_t graph = s.capture([&] {
      cudaMemsetAsync(s.data, 0, 128);
      launch_add(s.data, s.stream);
    });
    cudaDeviceSynchronize();
    s.run(graph);
  });
  expect_one({"a stream that is not being captured", "waiting for an event"}, [](const Scene& s) {
    cudaGraphExec_t graph = s.capture([&] {
      launch_add(s.data, s.stream);
      cudaMemcpyAsync(s.spare, s.data, 128, kAcross, s.other);
    });
    cudaDeviceSynchronize();
    s.run(graph);
  });
}

TEST(Escape, IsFoundByAnEmptyGraph) {
  expect_one({"warning: escaped-capture", "which is empty"},
             [](const Scene& s) { s.capture([&] { launch_add(s.data); }); });
}

TEST(Escape, IsNotUnrelatedWorkOrPreparation) {
  expect_silence([](const Scene& s) {
    s.run(s.capture([&] {
      launch_add(s.data, s.stream);
      launch_add(s.spare);
      launch_add(s.data + 32, s.other);
    }));
  });
  expect_silence([](const Scene& s) {
    cudaGraphExec_t graph = s.capture([&] {
      cudaMemsetAsync(s.data, 1, 128, s.other);
      cudaMemcpyAsync(s.spare, s.data, 128, kAcross, s.stream);
    });
    cudaDeviceSynchronize();
    s.run(graph);
  });
}

TEST(Escape, IsNotAStreamThatHasJoined) {
  expect_silence([](const Scene& s) {
    s.run(s.capture([&] {
      launch_add(s.data, s.stream);
      cudaEventRecord(s.start, s.stream);
      cudaStreamWaitEvent(s.other, s.start);
      launch_add(s.data, s.other);
      cudaEventRecord(s.stop, s.other);
      cudaStreamWaitEvent(s.stream, s.stop);
    }));
  });
}

}  // namespace
}  // namespace warpwise::testing
