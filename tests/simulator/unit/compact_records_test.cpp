// What the checks keep about a large buffer is compact, and says the same as a record of each byte.
#include <gtest/gtest.h>

#include <random>

#include "simulator/checks/races/shadow.hpp"
#include "simulator/machine/memory/memory.hpp"

namespace warpwise {
namespace {

using checks::Shadow;

TEST(Shadow, KnowsTheWriterOfEachByteAfterAnyMixOfGroups) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    std::mt19937 random(seed);
    Shadow shadow;
    std::vector<std::uint64_t> writers(Shadow::kPageBytes);
    int bytes = 1 << random() % 5;
    for (std::uint64_t warp = 1; warp <= 6; ++warp) {
      if (random() % 4 == 0) bytes = 1 << random() % 5;
      const int lanes = 1 << random() % 6;
      const std::uint64_t start = random() % Shadow::kPageBytes & -std::uint64_t(lanes * bytes);
      Shadow::Page& page = shadow.page_for(start, bytes, lanes);
      for (int byte = 0; byte < lanes * bytes; ++byte) {
        const std::uint64_t thread = warp * events::kWarpSize + byte / bytes;
        writers[start + byte] = thread;
        if (byte % (1 << page.shift) == 0)
          page.writes[(start + byte) >> page.shift] = {.thread = thread, .time = 1};
      }
    }
    const Shadow::Page& page = shadow.page_for(0, 1);
    for (std::uint64_t byte = 0; byte < Shadow::kPageBytes; ++byte) {
      const checks::Touch write = page.writes.at(byte);
      ASSERT_EQ(write.time == 0 ? 0 : write.thread, writers[byte]) << seed << ' ' << byte;
    }
  }
}

TEST(Shadow, HasOneCellForAWarpThatUsesAdjacentWords) {
  EXPECT_EQ(Shadow().page_for(0, 4, events::kWarpSize).writes.size(), Shadow::kPageBytes / 128);
}

TEST(Shadow, AReaderFromAnEarlierBlockTakesNoPlace) {
  constexpr std::uint64_t kSecondBlock = 1 << checks::kThreadBits;
  checks::Readers readers;
  readers.add({.thread = 0, .time = 1}, 1);
  readers.add({.thread = kSecondBlock + 40, .time = 2}, 2);
  readers.add({.thread = kSecondBlock + 1, .time = 2}, 2);
  EXPECT_EQ(readers.other.thread, kSecondBlock + 40);
}

TEST(Definedness, SurvivesGivingBackItsPages) {
  class Nowhere : public events::Place {
    events::SourceLine line() const override { return {}; }
  } const place;
  constexpr std::uint64_t kSize = 1 << 20;
  machine::Memory memory(true);
  const auto fresh = [&]() -> machine::Storage& {
    return memory.allocate(events::BufferKind::global, kSize, &place).storage;
  };
  for (const std::uint64_t first_part : {kSize, kSize / 2}) {
    machine::Storage& storage = fresh();
    storage.mark(0, first_part, machine::kDefined);
    storage.mark(first_part, kSize - first_part, machine::kDefined);
    EXPECT_EQ(storage.state_use, machine::Storage::dropped);
    machine::copy_bytes(storage, 100, fresh(), 0, 8);
    EXPECT_EQ(storage.undefined_bytes, 8U);
    EXPECT_FALSE(storage.any_defined(100, 8));
    EXPECT_TRUE(storage.all_defined(0, 100) && storage.all_defined(108, kSize - 108));
  }
}

}  // namespace
}  // namespace warpwise
