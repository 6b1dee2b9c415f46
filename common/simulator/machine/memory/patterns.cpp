#include "simulator/machine/memory/patterns.hpp"

#include <algorithm>
#include <cstring>

namespace warpwise::machine {
namespace {

constexpr std::size_t kMostPatterns = 4096;
// An instruction that missed this often in a row is looked up only once in so many requests.
constexpr u32 kPatientMisses = 4, kRetryEvery = 64;
constexpr int kGroup = 8;

using Eight = u32 __attribute__((vector_size(kGroup * sizeof(u32))));

template <class Address>
bool lie_as(const Address* addresses, const PerLane<Address>& apart) {
  Address difference = 0;
#pragma GCC unroll 8
  for (int lane = 0; lane < kWarpSize; ++lane)
    difference |= (addresses[lane] - addresses[0]) ^ apart[lane];
  return difference == 0;
}

bool has_pattern(const void* addresses, bool wide, const KnownPattern& pattern) {
  return wide ? lie_as(static_cast<const u64*>(addresses), pattern.from_first)
              : lie_as(static_cast<const u32*>(addresses), pattern.narrow);
}

bool groups_step_by(const PerLane<u64>& from_first, int group, u64 step) {
  for (int lane = 0; lane < kWarpSize; ++lane) {
    if (lane % group != 0 && from_first[lane] != from_first[lane - 1] + step) return false;
  }
  return true;
}

std::unique_ptr<KnownPattern> describe(const PerLane<u64>& from_first) {
  auto pattern = std::make_unique<KnownPattern>();
  pattern->from_first = from_first;
  PerLane<i64> sorted;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    pattern->narrow[lane] = static_cast<u32>(from_first[lane]);
    pattern->all_bits |= from_first[lane];
    sorted[lane] = static_cast<i64>(from_first[lane]);
  }
  std::ranges::sort(sorted);
  pattern->lowest = sorted.front();
  pattern->highest = sorted.back();
  for (int i = 1; i < kWarpSize; ++i)
    pattern->widest_step = std::max<u64>(pattern->widest_step, sorted[i] - sorted[i - 1]);
  if (groups_step_by(from_first, kGroup, 0)) pattern->eights = KnownPattern::same_address;
  if (groups_step_by(from_first, kGroup, sizeof(u32)))
    pattern->eights = KnownPattern::consecutive_words;
  pattern->run = kWarpSize;
  while (!groups_step_by(from_first, pattern->run, from_first[1])) pattern->run /= 2;
  return pattern;
}

void gather_eights(const KnownPattern& pattern, const std::uint8_t* first, u32* out) {
  const bool is_consecutive = pattern.eights == KnownPattern::consecutive_words;
#pragma GCC unroll 4
  for (int lane = 0; lane < kWarpSize; lane += kGroup) {
    const std::uint8_t* from = first + static_cast<i64>(pattern.from_first[lane]);
    Eight words{};
    if (is_consecutive) {
      std::memcpy(&words, from, sizeof words);
    } else {
      u32 word = 0;
      std::memcpy(&word, from, sizeof word);
      words += word;
    }
    *reinterpret_cast<Eight*>(out + lane) = words;
  }
}

}  // namespace

const KnownPattern* Patterns::of(u32 site, const void* addresses, bool wide) {
  if (site < sites_.size()) {
    Site& known = sites_[site];
    if (known.pattern && has_pattern(addresses, wide, *known.pattern)) {
      known.misses = 0;
      return known.pattern;
    }
  }
  return after_miss(site, addresses, wide);
}

const KnownPattern* Patterns::after_miss(u32 site, const void* addresses, bool wide) {
  if (sites_.size() <= site) sites_.resize(site + 1);
  Site& known = sites_[site];
  ++known.misses;
  if (known.misses > kPatientMisses && known.misses % kRetryEvery != 0) return nullptr;
  return known.pattern = find_or_add(addresses, wide);
}

const KnownPattern* Patterns::find_or_add(const void* addresses, bool wide) {
  PerLane<u64> from_first;
  u64 hash = 0;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    const auto* wide_addresses = static_cast<const u64*>(addresses);
    const auto* narrow_addresses = static_cast<const u32*>(addresses);
    const i64 apart = wide ? static_cast<i64>(wide_addresses[lane] - wide_addresses[0])
                           : static_cast<i32>(narrow_addresses[lane] - narrow_addresses[0]);
    if (apart != static_cast<i32>(apart)) return nullptr;
    from_first[lane] = apart;
    hash = (hash ^ from_first[lane]) * 0x100000001b3;
  }
  if (const auto known = by_hash_.find(hash); known != by_hash_.end())
    return known->second->from_first == from_first ? known->second.get() : nullptr;
  if (by_hash_.size() == kMostPatterns) return nullptr;
  return (by_hash_[hash] = describe(from_first)).get();
}

void Patterns::forget_if_full() {
  if (by_hash_.size() < kMostPatterns / 2) return;
  sites_.clear();
  by_hash_.clear();
}

void gather_words(const KnownPattern& pattern, const std::uint8_t* first, u32* out) {
  if (pattern.eights != KnownPattern::irregular) return gather_eights(pattern, first, out);
#pragma GCC unroll 8
  for (int lane = 0; lane < kWarpSize; ++lane)
    std::memcpy(out + lane, first + static_cast<i64>(pattern.from_first[lane]), sizeof(u32));
}

LaneMask scatter_words(const KnownPattern& pattern, std::uint8_t* first, const u32* in) {
  constexpr Eight kBits = {1, 2, 4, 8, 16, 32, 64, 128};
  Eight changed{};
#pragma GCC unroll 4
  for (int lane = 0; lane < kWarpSize; lane += kGroup) {
    std::uint8_t* to = first + static_cast<i64>(pattern.from_first[lane]);
    const Eight words = *reinterpret_cast<const Eight*>(in + lane);
    Eight old;
    std::memcpy(&old, to, sizeof old);
    changed |= (old != words) & kBits << lane;
    std::memcpy(to, &words, sizeof words);
  }
  LaneMask lanes = 0;
  for (int i = 0; i < kGroup; ++i) lanes |= changed[i];
  return lanes;
}

}  // namespace warpwise::machine
