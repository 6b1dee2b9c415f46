// The shared trees and the index of ranges, against plain arrays.
#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <set>

#include "simulator/checks/claims.hpp"

namespace warpwise::checks {
namespace {

using events::StreamClock;

TEST(StreamClock, AgreesWithPlainVectors) {
  constexpr std::size_t kStreams = 300, kClocks = 7;
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  std::vector<StreamClock> clocks(kClocks);
  std::vector plain(kClocks, std::vector<std::uint64_t>(kStreams));
  for (int step = 0; step < 3000; ++step) {
    const std::size_t a = random() % kClocks, b = random() % kClocks;
    std::set<std::size_t> ahead, visited;
    for (std::size_t stream = 0; stream < kStreams; ++stream) {
      ASSERT_EQ(clocks[a][stream], plain[a][stream]);
      if (plain[a][stream] > plain[b][stream]) ahead.insert(stream);
    }
    clocks[a].for_each_ahead_of(clocks[b], [&](std::size_t stream) { visited.insert(stream); });
    ASSERT_EQ(visited, ahead);
    ASSERT_EQ(clocks[b].includes(clocks[a]), ahead.empty());
    if (random() % 3 == 0) {
      const std::size_t stream = random() % kStreams;
      clocks[a].tick(stream);
      ++plain[a][stream];
    } else {
      clocks[b].advance_to(clocks[a]);
      for (const std::size_t stream : ahead) plain[b][stream] = plain[a][stream];
    }
  }
}

TEST(Claims, AgreeWithATableOfBytes) {
  constexpr std::size_t kBytes = 70, kStreams = 3;
  constexpr std::array kUses = {Use::read, Use::write, Use::atomic};
  std::mt19937 random(2);  // NOLINT(bugprone-random-generator-seed)
  const events::Buffer buffer{.size = kBytes};
  Claims claims;
  StreamClock issued, told, finished;
  // For each byte, use and stream, the number of the latest work that has it.
  std::array<std::array<std::array<std::uint64_t, kStreams>, kUses.size()>, kBytes> table{};
  for (int step = 0; step < 1500; ++step) {
    const std::size_t stream = random() % kStreams, use = random() % kUses.size();
    const std::uint64_t begin = random() % kBytes,
                        end = std::min(kBytes, begin + 1 + random() % (step % 5 == 0 ? kBytes : 4));
    issued.tick(stream);
    const auto owner =
        std::make_shared<Claims::Owner>(Claims::Owner{.stream = stream, .number = issued[stream]});
    claims.add({&buffer, kUses[use], {}, nullptr, owner}, std::array{ByteRange{begin, end}});
    for (std::uint64_t byte = begin; byte < end; ++byte) {
      if (kUses[use] == Use::write) table[byte] = {};
      table[byte][use][stream] = issued[stream];
    }
    while (step % 7 == 0 && told[stream] + 2 < issued[stream]) told.tick(stream);
    while (step % 21 == 0 && finished[stream] + 3 < told[stream]) finished.tick(stream);
    claims.forget(finished);
    claims.stop_guarding(told);

    const std::size_t asked = random() % kUses.size();
    for (std::uint64_t byte = 0; byte < kBytes; ++byte) {
      for (const bool only_guarded : {false, true}) {
        const bool is_found =
            claims.find(buffer, kUses[asked], {byte, byte + 1}, [&](const Claims::Claim& claim) {
              return claim.owner->stream == stream && (claim.is_guarded || !only_guarded);
            }) != nullptr;
        ASSERT_EQ(is_found, table[byte][asked][stream] > (only_guarded ? told : finished)[stream])
            << "step " << step << ", byte " << byte;
      }
    }
  }
}

}  // namespace
}  // namespace warpwise::checks
