/// @file
/// Where the lanes of a memory instruction land, and what they write there.
#pragma once

#include "simulator/machine/memory/patterns.hpp"
#include "simulator/machine/memory/storage.hpp"

namespace warpwise::machine {

/// Lanes that hit one buffer, and where.
struct Hit {
  /// Where a lane's bytes lie in `storage->data` and `storage->state`.
  u64 position(int lane) const { return offsets[lane] + lane * storage->lane_stride; }
  /// Set if all lanes lie in one that is known.
  const KnownPattern* pattern() const { return static_cast<const KnownPattern*>(offsets.pattern); }

  Storage* storage = nullptr;
  LaneMask lanes = 0;
  events::Offsets offsets;
};

/// The value of one register in each lane.
struct Column {
  u64 operator[](int lane) const {
    return wide ? static_cast<const u64*>(values)[lane] : static_cast<const u32*>(values)[lane];
  }

  const void* values = nullptr;
  bool wide = false;
};

/// The inputs of a store or an atomic, after its address.
using Columns = std::array<Column, 4>;

/// Does to memory what `op` does. Returns the lanes that wrote something other than what was there.
using Write = LaneMask (*)(const Op& op, const Hit& hit, const Columns& operands);

}  // namespace warpwise::machine
