/// @file
/// Tells a routine where the addresses of its memory instructions come from.
#pragma once

#include <span>

#include "simulator/machine/binding/op.hpp"
#include "simulator/machine/memory/memory.hpp"
#include "simulator/ptx/address_bases.hpp"

namespace warpwise::machine {

/// An address operand. Those of one routine have consecutive sites.
struct BoundAddress {
  u32 site;
  const ptx::Instruction* instruction;
  const ptx::Operand* operand;
};

events::AddressOrigins trace_origins(const Routine& kernel, const ptx::AddressBases& bases,
                                     std::span<const BoundAddress> addresses);

/// The buffers that a launch with these `arguments` may both write and treat as read-only.
std::vector<const events::Buffer*> read_only_yet_written(const events::AddressOrigins& origins,
                                                         std::span<const std::uint8_t> arguments,
                                                         Memory& memory);

}  // namespace warpwise::machine
