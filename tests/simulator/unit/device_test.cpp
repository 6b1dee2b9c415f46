// Memory, streams and counters of the simulated GPUs.
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "computer.hpp"

namespace warpwise::device {
namespace {

TEST(Device, TwoSystemsKeepTheirOwnMemoryErrorsAndFindings) {
  Computer sound, faulty;
  const std::uint64_t buffer = sound.allocate_bytes(kThreads * 4);

  EXPECT_EQ(faulty.scatter(0, 4), Error::illegal_address);
  EXPECT_EQ(sound.scatter(buffer, 4), Error::none);

  std::vector<std::uint32_t> indices(kThreads);
  std::iota(indices.begin(), indices.end(), 0);
  EXPECT_EQ(sound.read(buffer), indices);
  EXPECT_TRUE(sound.results().findings.empty());
  EXPECT_EQ(faulty.call([](Call& /*call*/) {}), Error::illegal_address);
  ASSERT_EQ(faulty.results().findings.size(), 1U);
  EXPECT_EQ(faulty.results().findings[0].kind, "out-of-bounds");
}

TEST(Device, TwoSystemsHaveTheLimitsOfTheirOwnCards) {
  Computer recent, old({.profile = cards::find_profile("geforce-8400gs")});
  EXPECT_EQ(old.scatter(old.allocate_bytes(kThreads * 4), 4), Error::invalid_configuration);
  EXPECT_EQ(recent.scatter(recent.allocate_bytes(kThreads * 4), 4), Error::none);
}

TEST(Device, AStreamTakesThePlaceOfOneThatWasDestroyedAndWaitedFor) {
  Computer computer;
  const std::uint64_t buffer = computer.allocate_bytes(4);
  computer.call([&](Call& call) {
    const auto use_a_new_stream = [&] {
      Handle handle = create_stream(call, false, 0);
      fill(call, {buffer}, 0, {4}, handle);
      const Stream& stream = stream_of(call, handle);
      const std::pair place_and_id{stream.index, stream_id(call, stream)};
      destroy_stream(call, handle);
      return place_and_id;
    };
    const auto first = use_a_new_stream();
    synchronize_device(call);
    const auto second = use_a_new_stream();
    EXPECT_EQ(second.first, first.first);
    EXPECT_NE(second.second, first.second);
    EXPECT_TRUE(computer.results().findings.empty());
    // Destroying a stream does not wait for it.
    EXPECT_NE(use_a_new_stream().first, second.first);
  });
  ASSERT_EQ(computer.results().findings.size(), 1U);
  EXPECT_EQ(computer.results().findings[0].kind, "stream-race");
}

TEST(Device, RefusesToPinMoreMemoryThanTheMachineHas) {
  EXPECT_EQ(Computer().call([](Call& call) {
    allocate(call, events::BufferKind::pinned, machine::physical_bytes() + 1);
  }),
            Error::memory_allocation);
}

struct Cost {
  std::uint64_t sectors = 0;
  double microseconds = 0;
};

Cost cost_of_scatter(bool checks, std::uint32_t stride) {
  Computer computer({.profile = cards::find_profile("geforce-8400gs"), .checks = checks});
  constexpr std::uint32_t kBlock = 512;
  EXPECT_EQ(
      computer.scatter(computer.allocate_bytes(std::uint64_t{kBlock} * stride), stride, kBlock),
      Error::none);
  const report::Report results = computer.results();
  const auto kernel =
      std::ranges::find(results.timeline, report::Activity::kernel, &report::Span::activity);
  return {results.launches.at(0).counters.global_store_sectors, kernel->end_us - kernel->start_us};
}

TEST(Device, CountsRepeatedRequestsByWhereInASectorTheyStart) {
  // The first warp starts `first` bytes into the buffer, and each other 32 strides later.
  for (const std::uint32_t stride : {4, 12, 20}) {
    for (const std::uint64_t first : {0, 4, 28}) {
      std::uint64_t sectors = 0;
      for (std::uint64_t warp = 0; warp < kThreads / 32; ++warp) {
        const std::uint64_t start = first + warp * 32 * stride;
        sectors += (start + std::uint64_t{31} * stride) / 32 - start / 32 + 1;
      }
      Computer computer;
      const std::uint64_t buffer =
          computer.allocate_bytes(first + std::uint64_t{kThreads} * stride);
      computer.scatter(buffer, stride);
      computer.scatter(buffer + first, stride);
      const report::Counters counters = computer.results().launches.at(1).counters;
      EXPECT_EQ(counters.global_store_sectors, sectors) << stride << ' ' << first;
      EXPECT_EQ(counters.global_store_requests, kThreads / 32);
      EXPECT_EQ(counters.global_store_bytes, kThreads * 4);
    }
  }
}

TEST(Device, CountsAndModelsTimeWithoutTheChecks) {
  const Cost dense = cost_of_scatter(false, 4), sparse = cost_of_scatter(false, 32);
  EXPECT_EQ(dense.sectors, 64U);
  EXPECT_EQ(sparse.sectors, 512U);
  EXPECT_GT(sparse.microseconds, dense.microseconds);
  EXPECT_EQ(sparse.microseconds, cost_of_scatter(true, 32).microseconds);
}

}  // namespace
}  // namespace warpwise::device
