#include "simulator/timing/request_cost.hpp"

#include <algorithm>
#include <bitset>
#include <span>

#include "report/bank_groups.hpp"

namespace warpwise::timing {
namespace {

using Offsets = events::PerLane<std::uint64_t>;

constexpr int kBanks = 32, kBankBytes = 4;

// Writes the distinct values of offset / unit, and returns how many there are.
std::uint32_t distinct(const Offsets& offsets, events::LaneMask lanes, std::uint64_t unit,
                       Offsets& values) {
  auto* end = values.begin();
  const int shift = std::countr_zero(unit);
  for (const int lane : events::Lanes{lanes}) *end++ = offsets[lane] >> shift;
  if (std::is_sorted(values.begin(), end))
    return static_cast<std::uint32_t>(std::unique(values.begin(), end) - values.begin());
  // Scattered values are seldom equal, so a small table of hashes spares most of the searches.
  constexpr std::uint64_t kMixer = 0x9e3779b97f4a7c15;
  std::bitset<256> seen;
  auto* kept = values.begin();
  for (const std::uint64_t value : std::span(values.begin(), end)) {
    const std::size_t hash = value * kMixer >> 56;
    if (!seen[hash] || std::find(values.begin(), kept, value) == kept) *kept++ = value;
    seen[hash] = true;
  }
  return static_cast<std::uint32_t>(kept - values.begin());
}

}  // namespace

RequestCost global_cost(const Offsets& offsets, events::LaneMask lanes, int lane_bytes) {
  Offsets values;
  const std::uint64_t bytes = std::uint64_t{distinct(offsets, lanes, 1, values)} * lane_bytes;
  return {.sectors = distinct(offsets, lanes, kSectorBytes, values),
          .ideal_sectors = static_cast<std::uint32_t>((bytes + kSectorBytes - 1) / kSectorBytes)};
}

RequestCost shared_cost(const Offsets& offsets, events::LaneMask lanes, int lane_bytes,
                        events::Operation operation) {
  const int unit = std::max(lane_bytes, kBankBytes), units_per_pass = kBanks * kBankBytes / unit;
  const int group =
      report::bank_group_size(lane_bytes, operation == events::Operation::load, [&](int lane) {
        return (lanes & events::lane_bit(lane)) != 0 ? std::optional(offsets[lane]) : std::nullopt;
      });
  RequestCost cost;
  for (int first = 0; first < events::kWarpSize; first += group) {
    const events::LaneMask members =
        lanes & (events::kAllLanes >> (events::kWarpSize - group) << first);
    Offsets units;
    std::array<std::uint32_t, kBanks> wanted{};
    const std::uint32_t count = distinct(offsets, members, unit, units);
    for (std::uint32_t i = 0; i < count; ++i) ++wanted[units[i] & (units_per_pass - 1)];
    if (count != 0) cost.bank_conflicts += std::ranges::max(wanted) - 1;
  }
  return cost;
}

}  // namespace warpwise::timing
