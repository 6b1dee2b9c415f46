/// @file
/// Tells a long loop from an endless one.
#pragma once

#include <algorithm>
#include <unordered_map>

#include "simulator/machine/binding/op.hpp"

namespace warpwise::machine {

/// A loop that counts compares two integers, which come closer than they have ever been. That
/// cannot go on for ever, so it is progress.
class LoopWatch {
 public:
  /// Call before `op` is executed, with its lane's inputs. True if that shows progress.
  bool sees_progress(const Op& op, u64 thread, u64 a, u64 b) {
    const auto difference =
        static_cast<u64>(static_cast<i64>((a - b) << (64 - op.modifiers.type.bits)) >>
                         (64 - op.modifiers.type.bits));
    const u64 distance = std::min(difference, 0 - difference);
    if (distance > kFarthestEnd) return false;
    const auto [closest, is_new] = closest_.try_emplace({&op, thread}, distance);
    // The test of an outer loop comes by too seldom to wait for a second look.
    if (is_new) return has_seen_progress_;
    if (distance >= closest->second) return false;
    closest->second = distance;
    return has_seen_progress_ = true;
  }

  static bool compares_integers(const Op& op) {
    return op.out_type.kind == ptx::Type::predicate && op.modifiers.type.is_integer();
  }

  void forget() {
    if (!closest_.empty()) *this = {};
  }

 private:
  /// A bound that is farther away is most likely a mistake, such as a size that has wrapped around.
  static constexpr u64 kFarthestEnd = u64{1} << 30;

  using Key = std::pair<const Op*, u64>;
  struct Hash {
    std::size_t operator()(const Key& key) const noexcept {
      return std::hash<const Op*>()(key.first) ^ key.second;
    }
  };

  std::unordered_map<Key, u64, Hash> closest_;
  bool has_seen_progress_ = false;
};

}  // namespace warpwise::machine
