#include "simulator/checks/races/happens_before.hpp"

#include <gtest/gtest.h>

#include <array>
#include <bitset>
#include <random>

namespace warpwise::checks {
namespace {

using events::kAllLanes;
using events::WarpAt;

class Causality : public testing::Test {
 protected:
  Causality() {
    order.start_kernel({.grid = {2}, .block = {96}});
    order.start_block(0);
    order.start_block(1);
  }

  void barrier(const WarpAt& at) { order.pass_barrier({.at = at}); }
  void fence(const WarpAt& at, int lane, events::Scope scope = events::Scope::device) {
    order.fence({at, events::lane_bit(lane), scope});
  }
  void use_flag(events::Operation operation, const WarpAt& at, int lane, std::uint64_t offset = 0) {
    const events::PerLane<std::uint64_t> zeros{};
    order.use_flags({.at = at,
                     .operation = operation,
                     .strength = events::Strength::volatile_access,
                     .lane_bytes = 4,
                     .lanes = events::lane_bit(lane),
                     .buffer = &flags,
                     .offsets = {&zeros, offset}});
  }

  HappensBefore order;
  const events::Buffer flags{.address = 4096};
  const WarpAt first{0, 0, 0}, second{0, 0, 1}, other_block{1, 1, 0};
};

TEST_F(Causality, ABarrierOrdersOnlyItsBlockAndOnlyThePast) {
  const std::uint64_t writer = thread_number(first, 3), before = order.now();
  EXPECT_EQ(order.order_of(writer, before, second, 3), Order::none);
  barrier(first);
  barrier(other_block);
  EXPECT_EQ(order.order_of(writer, before, second, 3), Order::certain);
  EXPECT_EQ(order.order_of(writer, before, other_block, 3), Order::none);
  EXPECT_EQ(order.order_of(writer, order.now(), second, 3), Order::none);
}

TEST_F(Causality, AnotherBlockNeedsTheSameFlagBetweenTwoFencesOfTheDevice) {
  const std::uint64_t writer = thread_number(first, 3), before = order.now();
  const auto after_reading = [&](std::uint64_t offset) {
    use_flag(events::Operation::load, other_block, 0, offset);
    return order.order_of(writer, before, other_block, 0);
  };
  fence(first, 3, events::Scope::block);
  use_flag(events::Operation::store, first, 3);
  fence(first, 3);
  EXPECT_EQ(after_reading(0), Order::none);
  use_flag(events::Operation::store, first, 3);
  EXPECT_EQ(after_reading(4), Order::none);
  EXPECT_EQ(after_reading(0), Order::seen);
  fence(other_block, 0, events::Scope::block);
  EXPECT_EQ(after_reading(0), Order::seen);
  fence(other_block, 0);
  EXPECT_EQ(after_reading(0), Order::certain);
  EXPECT_EQ(order.order_of(writer + 1, before, other_block, 0), Order::none);
  EXPECT_EQ(order.order_of(writer, before, other_block, 1), Order::none);
}

TEST_F(Causality, AFenceAfterABarrierPublishesForTheWholeBlock) {
  const std::uint64_t writer = thread_number(second, 9), before = order.now();
  barrier(first);
  fence(first, 0);
  use_flag(events::Operation::store, first, 0);
  use_flag(events::Operation::load, other_block, 0);
  fence(other_block, 0);
  const WarpAt neighbour{1, 1, 1};
  EXPECT_EQ(order.order_of(writer, before, neighbour, 0), Order::none);
  barrier(other_block);
  EXPECT_EQ(order.order_of(writer, before, neighbour, 0), Order::certain);
}

TEST(ThreadTimes, MatchesATimeForEachThreadAfterRandomJoins) {
  constexpr int kThreads = 128, kClocks = 6;
  std::mt19937 random(3);  // NOLINT(bugprone-random-generator-seed)
  std::array<ThreadTimes, kClocks> clocks;
  std::array<std::array<std::uint64_t, kThreads>, kClocks> plain{};
  for (int step = 0; step < 3000; ++step) {
    const auto to = random() % kClocks, from = random() % kClocks;
    if (random() % 3 == 0) {
      const int bits = static_cast<int>(random() % 8);
      const std::uint64_t start = random() % kThreads >> bits << bits, time = step + random() % 90;
      clocks[to] = {start, bits, time}, plain[to] = {};
      std::fill_n(plain[to].begin() + start, 1 << bits, time);
    }
    clocks[to].add(clocks[from]);
    for (int t = 0; t < kThreads; ++t) {
      const std::uint64_t time = plain[to][t] = std::max(plain[to][t], plain[from][t]);
      ASSERT_FALSE(clocks[to].includes(t, time)) << step;
      ASSERT_TRUE(time == 0 || clocks[to].includes(t, time - 1)) << step;
    }
  }
}

// The model: each thread has the set of accesses it knows of, and threads that meet pool theirs.
TEST_F(Causality, MatchesSetsOfKnownAccessesInRandomHistories) {
  constexpr int kThreads = 96, kSteps = 48;
  std::mt19937 random(2);  // NOLINT(bugprone-random-generator-seed)
  for (int round = 0; round < 30; ++round) {
    order.start_block(0);
    std::vector<std::bitset<kSteps>> known(kThreads);
    std::vector<std::pair<std::uint64_t, std::uint64_t>> accesses;
    for (int step = 0; step < kSteps; ++step) {
      const auto author = random() % kThreads;
      known[author].set(step);
      accesses.emplace_back(author, order.now());

      const int warp = static_cast<int>(random() % 3), kind = static_cast<int>(random() % 40);
      auto lanes = static_cast<events::LaneMask>(random());
      lanes = kind < 5 ? kAllLanes : lanes & random();
      auto meeting = std::bitset<kThreads>(lanes) << 32 * warp;
      if (kind == 0) {
        barrier(first);
        meeting.set();
      } else if (kind < 3) {
        const int partner = (warp + 1) % 3;
        order.pass_barrier({.is_partial = true, .waiting_warps = 1U << warp | 1U << partner});
        meeting |= std::bitset<kThreads>(kAllLanes) << 32 * partner;
      } else {
        order.synchronise_warp({0, 0, warp}, lanes, lanes == kAllLanes);
      }
      std::bitset<kSteps> pooled;
      for (int t = 0; t < kThreads; ++t) pooled |= meeting[t] ? known[t] : 0;
      for (int t = 0; t < kThreads; ++t) known[t] |= meeting[t] ? pooled : 0;

      const int earlier = static_cast<int>(random() % (step + 1));
      const auto [thread, time] = accesses[earlier];
      for (int t = 0; t < kThreads; ++t) {
        ASSERT_EQ(order.order_of(thread, time, {0, 0, t / 32}, t % 32) == Order::certain,
                  known[t].test(earlier))
            << "round " << round << ", step " << step;
      }
    }
  }
}

}  // namespace
}  // namespace warpwise::checks
