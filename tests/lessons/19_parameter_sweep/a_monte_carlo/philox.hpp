// The generator Philox 4x32-10 on the CPU. It is written out here, so that the tests compile with
// a toolkit that lacks cuRAND's headers.
#pragma once

#include <cstdint>

namespace warpwise::testing {

/// Gives the numbers of `curand_uniform` after `curand_init(seed, sequence, offset, &state)`.
class Philox {
 public:
  Philox(std::uint64_t seed, std::uint64_t sequence, std::uint64_t offset = 0)
      : seed_(seed), sequence_(sequence), position_(offset) {
    if (position_ % 4 != 0) compute_four_words();
  }

  /// The next number: above 0, and at most 1.
  float uniform() {
    if (position_ % 4 == 0) compute_four_words();
    return static_cast<float>(words_[position_++ % 4]) * 0x1p-32F + 0x1p-33F;
  }

 private:
  // Ten rounds scramble a 128-bit counter, with the seed as their key.
  void compute_four_words() {
    words_[0] = position_ / 4;
    words_[1] = position_ / 4 >> 32;
    words_[2] = sequence_;
    words_[3] = sequence_ >> 32;
    std::uint32_t low_key = seed_;
    std::uint32_t high_key = seed_ >> 32;
    for (int round = 0; round < 10; ++round) {
      const std::uint64_t first = std::uint64_t{0xD2511F53} * words_[0];
      const std::uint64_t second = std::uint64_t{0xCD9E8D57} * words_[2];
      words_[0] = (second >> 32) ^ words_[1] ^ low_key;
      words_[1] = second;
      words_[2] = (first >> 32) ^ words_[3] ^ high_key;
      words_[3] = first;
      low_key += 0x9E3779B9;
      high_key += 0xBB67AE85;
    }
  }

  std::uint64_t seed_;
  std::uint64_t sequence_;
  std::uint64_t position_;
  std::uint32_t words_[4] = {};
};

}  // namespace warpwise::testing
