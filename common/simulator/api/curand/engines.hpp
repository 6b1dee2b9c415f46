/// @file
/// The three generators that cuRAND's headers define, with its ways of seeding them.
///
/// `sequences` gives the first `count` of the independent sequences that a seed has, each after
/// `skipped` numbers.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace warpwise::curand {

/// Marsaglia's xorshift generator with a counter added. Its sequences start 2^67 numbers apart.
struct Xorwow {
  using Bits = std::array<std::uint32_t, 5>;

  static std::vector<Xorwow> sequences(std::uint64_t seed, std::size_t count,
                                       std::uint64_t skipped);
  std::uint32_t next();

  Bits bits;
  std::uint32_t counter;
};

/// L'Ecuyer's pair of recurrences. Its sequences start 2^76 numbers apart.
struct Mrg32k3a {
  using History = std::array<std::uint64_t, 3>;

  static std::vector<Mrg32k3a> sequences(std::uint64_t seed, std::size_t count,
                                         std::uint64_t skipped);
  /// From 1 to 2^32 - 209.
  std::uint32_t next_residue();
  /// The same, stretched over 32 bits.
  std::uint32_t next();

  std::array<History, 2> histories;
};

/// Philox 4x32-10, which encrypts a counter to four numbers at a time. Skip only multiples of 4.
struct Philox {
  static std::vector<Philox> sequences(std::uint64_t seed, std::size_t count,
                                       std::uint64_t skipped);
  std::uint32_t next();

  std::uint64_t key, sequence, position;
  std::array<std::uint32_t, 4> block{};  ///< Valid unless `position` is a multiple of 4.
};

}  // namespace warpwise::curand
