/// @file
/// Tells NaN and infinity from other values by their bits.
#pragma once

#include "simulator/events/numbers.hpp"
#include "simulator/machine/instructions/arithmetic/reals.hpp"

namespace warpwise::machine {

using events::RealFormat;

/// For a pair, the format of each half. Untyped bits count as the IEEE format of their size.
constexpr RealFormat format_of(ptx::Type type) {
  if (type.kind == ptx::Type::bfloat) return RealFormat::bfloat;
  if (type.paired || type.bits == 16) return RealFormat::half;
  return type.bits == 32 ? RealFormat::single : RealFormat::twofold;
}

constexpr ptx::Type type_of(RealFormat format) {
  constexpr ptx::Type kTypes[] = {
      {ptx::Type::real, 16}, {ptx::Type::bfloat, 16}, {ptx::Type::real, 32}, {ptx::Type::real, 64}};
  return kTypes[static_cast<int>(format)];
}

/// The bits that are all set in NaN and in infinity.
constexpr u64 exponent_bits(RealFormat format) {
  constexpr u64 kBits[] = {0x7c00, 0x7f80, 0x7f800000, 0x7ff0000000000000};
  return kBits[static_cast<int>(format)];
}

/// Values of one format may lie side by side in the `width` low bits.
/// @return the lowest bit of one that is not finite, or -1.
constexpr int find_not_finite(u64 bits, int width, RealFormat format) {
  const int each = type_of(format).bits;
  for (int shift = 0; shift + each <= width; shift += each) {
    if ((~(bits >> shift) & exponent_bits(format)) == 0) return shift;
  }
  return -1;
}

inline double value_in(RealFormat format, u64 bits) { return real_value(bits, type_of(format)); }

}  // namespace warpwise::machine
