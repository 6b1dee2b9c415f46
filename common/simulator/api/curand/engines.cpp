#include "simulator/api/curand/engines.hpp"

namespace warpwise::curand {
namespace {

// One step of a generator is a linear map, so many steps are a power of its matrix. A Map holds the
// images of the unit vectors, and can be applied to a vector.
template <class Map>
Map squared(const Map& map) {
  Map result = map;
  for (auto& image : result.images) image = map(image);
  return result;
}

template <class Map, class Vector>
Vector after_steps(Map step, std::uint64_t count, Vector vector) {
  for (; count != 0; count /= 2, step = squared(step)) {
    if (count % 2 != 0) vector = step(vector);
  }
  return vector;
}

template <class Map>
Map leap(Map step, int power_of_two) {
  for (int i = 0; i < power_of_two; ++i) step = squared(step);
  return step;
}

constexpr std::uint32_t kCounterStep = 362437;

struct BitMap {
  std::array<Xorwow::Bits, 160> images{};

  Xorwow::Bits operator()(const Xorwow::Bits& bits) const {
    Xorwow::Bits sum{};
    for (std::size_t bit = 0; bit < images.size(); ++bit) {
      const std::uint32_t mask = -(bits[bit / 32] >> bit % 32 & 1);
      for (std::size_t word = 0; word < sum.size(); ++word) sum[word] ^= images[bit][word] & mask;
    }
    return sum;
  }
};

BitMap xorwow_step() {
  BitMap step;
  for (std::size_t bit = 0; bit < step.images.size(); ++bit) {
    Xorwow unit{};
    unit.bits[bit / 32] = 1U << bit % 32;
    unit.next();
    step.images[bit] = unit.bits;
  }
  return step;
}

template <std::uint64_t kModulus>
struct ModularMap {
  std::array<Mrg32k3a::History, 3> images;

  Mrg32k3a::History operator()(const Mrg32k3a::History& history) const {
    Mrg32k3a::History sum{};
    for (std::size_t from = 0; from < sum.size(); ++from) {
      for (std::size_t to = 0; to < sum.size(); ++to)
        sum[to] = (sum[to] + images[from][to] * history[from]) % kModulus;
    }
    return sum;
  }
};

constexpr std::uint64_t kFirstModulus = 4294967087, kSecondModulus = 4294944443;
constexpr ModularMap<kFirstModulus> kFirstStep{
    {{{0, 0, kFirstModulus - 810728}, {1, 0, 1403580}, {0, 1, 0}}}};
constexpr ModularMap<kSecondModulus> kSecondStep{
    {{{0, 0, kSecondModulus - 1370589}, {1, 0, 0}, {0, 1, 527612}}}};

std::uint32_t low_half(std::uint64_t value) { return static_cast<std::uint32_t>(value); }
std::uint32_t high_half(std::uint64_t value) { return static_cast<std::uint32_t>(value >> 32); }

std::array<std::uint32_t, 4> encrypt(std::uint64_t key, std::uint64_t sequence,
                                     std::uint64_t counter) {
  std::array block = {low_half(counter), high_half(counter), low_half(sequence),
                      high_half(sequence)};
  std::uint32_t low_key = low_half(key), high_key = high_half(key);
  for (int round = 0; round < 10; ++round, low_key += 0x9E3779B9, high_key += 0xBB67AE85) {
    const std::uint64_t first = std::uint64_t{0xD2511F53} * block[0],
                        second = std::uint64_t{0xCD9E8D57} * block[2];
    block = {high_half(second) ^ block[1] ^ low_key, low_half(second),
             high_half(first) ^ block[3] ^ high_key, low_half(first)};
  }
  return block;
}

}  // namespace

std::vector<Xorwow> Xorwow::sequences(std::uint64_t seed, std::size_t count,
                                      std::uint64_t skipped) {
  static const BitMap kStep = xorwow_step(), kLeap = leap(kStep, 67);
  const std::uint32_t low = 1099087573 * (low_half(seed) ^ 0xaad26b49),
                      high = 2591861531U * (high_half(seed) ^ 0xf7dcefdd);
  const Bits seeded = {123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high,
                       5783321 + low};
  std::vector<Xorwow> all = {{after_steps(kStep, skipped, seeded),
                              6615241 + low + high + low_half(skipped) * kCounterStep}};
  while (all.size() < count) all.push_back({kLeap(all.back().bits), all.back().counter});
  return all;
}

std::uint32_t Xorwow::next() {
  const std::uint32_t mixed = bits[0] ^ bits[0] >> 2;
  bits = {bits[1], bits[2], bits[3], bits[4], bits[4] ^ bits[4] << 4 ^ mixed ^ mixed << 1};
  return bits[4] + (counter += kCounterStep);
}

std::vector<Mrg32k3a> Mrg32k3a::sequences(std::uint64_t seed, std::size_t count,
                                          std::uint64_t skipped) {
  static const auto kFirstLeap = leap(kFirstStep, 76);
  static const auto kSecondLeap = leap(kSecondStep, 76);
  const std::uint64_t low = std::uint64_t{12345} * (seed == 0 ? 1 : low_half(seed) ^ 0x55555555),
                      high = std::uint64_t{12345} * (seed == 0 ? 1 : high_half(seed) ^ 0xAAAAAAAA);
  const History first = {low % kFirstModulus, high % kFirstModulus, low % kFirstModulus},
                second = {high % kSecondModulus, low % kSecondModulus, high % kSecondModulus};
  std::vector<Mrg32k3a> all = {
      {{after_steps(kFirstStep, skipped, first), after_steps(kSecondStep, skipped, second)}}};
  while (all.size() < count)
    all.push_back({{kFirstLeap(all.back().histories[0]), kSecondLeap(all.back().histories[1])}});
  return all;
}

std::uint32_t Mrg32k3a::next_residue() {
  histories = {kFirstStep(histories[0]), kSecondStep(histories[1])};
  const std::uint64_t first = histories[0][2], second = histories[1][2];
  return low_half(first > second ? first - second : first + kFirstModulus - second);
}

std::uint32_t Mrg32k3a::next() {
  return static_cast<std::uint32_t>(next_residue() * 1.000000048662);
}

std::vector<Philox> Philox::sequences(std::uint64_t seed, std::size_t count,
                                      std::uint64_t skipped) {
  std::vector<Philox> all;
  all.reserve(count);
  while (all.size() < count) all.push_back({seed, all.size(), skipped});
  return all;
}

std::uint32_t Philox::next() {
  if (position % block.size() == 0) block = encrypt(key, sequence, position / block.size());
  return block[position++ % block.size()];
}

}  // namespace warpwise::curand
