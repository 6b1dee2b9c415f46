/// @file
/// How addresses outside global memory are laid out.
///
/// Each shared variable and each call frame has a window of its own, far from the others, so an
/// index that is out of range is blamed on the right one.
#pragma once

#include <cstdint>

namespace warpwise::machine {

/// Added to an address to make it generic. No host pointer has these bits.
inline constexpr std::uint64_t kSharedTag = 1ULL << 56;
inline constexpr std::uint64_t kLocalTag = 2ULL << 56;
inline constexpr std::uint64_t kFunctionTag = 3ULL << 56;

/// Whether a generic address is in, or just below, the space with this tag.
constexpr bool has_tag(std::uint64_t address, std::uint64_t tag) {
  return (address + (1ULL << 55)) >> 56 == tag >> 56;
}

struct Windows {
  int shift;

  /// Where the content of a window begins: a quarter of the way in.
  constexpr std::uint64_t base(std::uint64_t window) const {
    return (window << shift) + (1ULL << (shift - 2));
  }
  constexpr std::uint64_t of(std::uint64_t address) const { return address >> shift; }
};

inline constexpr Windows kSharedWindows{19};
inline constexpr std::uint64_t kDynamicSharedWindow = 1;
/// What CUDA keeps for itself in each block. Cooperative groups of several warps meet there.
inline constexpr std::uint64_t kReservedSharedWindow = 2, kReservedSharedBytes = 1024;
/// Shared addresses have 32 bits.
inline constexpr std::uint64_t kMostSharedWindows = 1ULL << (32 - kSharedWindows.shift);

/// Window 0 holds the kernel's parameters, and window n + 1 the warp's frame n.
inline constexpr Windows kLocalWindows{21};

}  // namespace warpwise::machine
