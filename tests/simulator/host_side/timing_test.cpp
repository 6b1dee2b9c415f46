#include <sys/time.h>

#include <chrono>
#include <ctime>
#include <numeric>

#include "scene.hpp"

namespace warpwise::testing {
namespace {

using Clock = std::chrono::steady_clock;
const std::vector<std::string> kStoppedEarly = {"warning: bad-timing", "nothing in between waits",
                                                "`churn`"};

[[gnu::noinline]] long seconds() {
  timeval time{};
  gettimeofday(&time, nullptr);
  return time.tv_sec;
}

void log_with_time(const char* /*text*/) { seconds(); }

TEST(HostClock, IsStoppedBeforeTheWait) {
  expect_one(kStoppedEarly, [](const Scene& s) {
    Clock::now();
    launch_churn(s.data);
    Clock::now();
  });
  expect_one(kStoppedEarly, [](const Scene& s) {
    seconds();
    for (int i = 0; i < 3; ++i) launch_churn(s.data, s.stream);
    cudaGetLastError();
    seconds();
  });
  expect_one(kStoppedEarly, [](const Scene& s) {
    for (int i = 0; i < 3; ++i) {
      std::clock();
      launch_churn(s.data);
      std::clock();
      cudaDeviceSynchronize();
    }
  });
}

TEST(HostClock, IsStoppedBeforeTheWaitThoughAnotherTimerFollows) {
  expect_one(kStoppedEarly, [](const Scene& s) {
    seconds();
    launch_churn(s.data);
    seconds();
    cudaDeviceSynchronize();
    const long cpu_start = seconds();
    EXPECT_GE(seconds() + 1, cpu_start);
  });
  expect_one(kStoppedEarly, [](const Scene& s) {
    int result = 0;
    seconds();
    launch_churn(s.data);
    seconds();
    cudaMemcpy(&result, s.data, sizeof result, kDown);
    seconds();
  });
}

TEST(HostClock, IsStoppedBeforeTheWaitByADestructor) {
  struct ScopedTimer {
    explicit ScopedTimer(const char* /*label*/) { seconds(); }
    ~ScopedTimer() { seconds(); }
  };
  expect_one(kStoppedEarly, [](const Scene& s) {
    const ScopedTimer timer("kernel");
    launch_churn(s.data);
  });
}

TEST(HostClock, IsStoppedBeforeAGraphHasRun) {
  expect_one(kStoppedEarly, [](const Scene& s) {
    cudaGraphExec_t graph = s.capture([&] { launch_churn(s.data, s.stream); });
    seconds();
    cudaGraphLaunch(graph, s.stream);
    seconds();
  });
}

TEST(HostClock, IsStoppedAfterAnyKindOfWait) {
  const auto timed_with = [](const HostCode& wait) {
    return [wait](const Scene& s) {
      seconds();
      launch_churn(s.data, s.blocking);
      wait(s);
      seconds();
    };
  };
  int result = 0;
  expect_silence(timed_with([](const Scene&) { cudaDeviceSynchronize(); }));
  expect_silence(timed_with([](const Scene& s) { cudaStreamSynchronize(s.blocking); }));
  expect_silence(timed_with([&](const Scene& s) { cudaMemcpy(&result, s.data, 4, kDown); }));
  expect_silence(timed_with([](const Scene& s) {
    while (cudaStreamQuery(s.blocking) == cudaErrorNotReady) seconds();
  }));
}

TEST(HostClock, MayTimeTheLaunchItself) {
  expect_silence([](const Scene& s) {
    seconds();
    for (int i = 0; i < 100; ++i) launch_add(s.data);
    seconds();
  });
  expect_silence([](const Scene& s) {
    seconds();
    launch_churn(s.data);
    seconds();
    cudaDeviceSynchronize();
    seconds();
  });
  expect_silence([](const Scene& s) {
    seconds();
    launch_churn(s.data);
    cudaEventRecord(s.stop);
    seconds();
  });
}

TEST(HostClock, MayTimeWhatSurroundsAKernel) {
  expect_silence([](const Scene& s) {
    std::vector<int> host(100);
    seconds();
    launch_churn(s.data);
    std::iota(host.begin(), host.end(), 0);
    seconds();
  });
  expect_silence([](const Scene& s) {
    seconds();
    launch_churn(s.data);
    seconds();
    launch_churn(s.data);
    cudaDeviceSynchronize();
    seconds();
  });
  expect_silence([](const Scene& s) {
    log_with_time("launching");
    launch_churn(s.data);
    log_with_time("launched");
  });
  expect_silence([](const Scene& s) {
    for (int i = 0; i < 3 && seconds() > 0; ++i) launch_churn(s.data);
  });
}

HostCode time_with_events(cudaStream_t Scene::* events, const HostCode& work) {
  return [=](const Scene& s) {
    float milliseconds = 0;
    cudaEventRecord(s.start, events ? s.*events : nullptr);
    work(s);
    cudaEventRecord(s.stop, events ? s.*events : nullptr);
    cudaEventSynchronize(s.stop);
    cudaEventElapsedTime(&milliseconds, s.start, s.stop);
  };
}

TEST(Events, AreInAnotherStreamThanTheWork) {
  const std::vector<std::string> says = {"warning: bad-timing", "`churn`", "another stream"};
  const auto churn = [](const Scene& s) { launch_churn(s.data, s.stream); };
  expect_one(says, time_with_events(nullptr, churn));
  expect_one(says, time_with_events(&Scene::other, churn));
  expect_one(says, time_with_events(&Scene::stream, [](const Scene& s) { launch_churn(s.data); }));
}

TEST(Events, AreOrderedWithTheWorkInAnyWay) {
  expect_silence(time_with_events(nullptr, [](const Scene&) {}));
  expect_silence(
      time_with_events(nullptr, [](const Scene& s) { launch_churn(s.data, s.blocking); }));
  expect_silence(time_with_events(nullptr, [](const Scene& s) {
    launch_churn(s.data, s.stream);
    cudaStreamSynchronize(s.stream);
  }));
  expect_silence(time_with_events(&Scene::other, [](const Scene& s) {
    cudaEvent_t joined = nullptr;
    cudaEventCreateWithFlags(&joined, cudaEventDisableTiming);
    launch_churn(s.data, s.stream);
    cudaEventRecord(joined, s.stream);
    cudaStreamWaitEvent(s.other, joined);
  }));
  expect_silence(time_with_events(&Scene::stream, [](const Scene& s) {
    launch_churn(s.data, s.stream);
    launch_churn(s.spare, s.other);
  }));
}

}  // namespace
}  // namespace warpwise::testing
