#include "simulator/machine/binding/origins.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <set>

#include "simulator/machine/binding/program.hpp"
#include "simulator/machine/memory/addresses.hpp"

namespace warpwise::machine {
namespace {

bool writes_at(const BoundAddress& address) {
  const ptx::Instruction& instruction = *address.instruction;
  return instruction.opcode() == "atom" || address.operand == instruction.operands.data();
}

std::uint8_t number_of_array(std::vector<events::AddressOrigins::SharedArray>& arrays,
                             const std::string& name) {
  const auto index =
      std::ranges::find(arrays, name, &events::AddressOrigins::SharedArray::name) - arrays.begin();
  if (index == std::numeric_limits<std::uint8_t>::max()) return 0;
  if (index == std::ssize(arrays)) arrays.push_back({name});
  return static_cast<std::uint8_t>(index + 1);
}

}  // namespace

events::AddressOrigins trace_origins(const Routine& kernel, const ptx::AddressBases& bases,
                                     std::span<const BoundAddress> addresses) {
  const ptx::Function& function = *kernel.function;
  events::AddressOrigins origins{.first_site = addresses.empty() ? 0 : addresses[0].site};
  std::vector<int> instructions;
  for (const BoundAddress& address : addresses) {
    const ptx::Instruction& instruction = *address.instruction;
    const ptx::Base base = bases.of(*address.operand);
    events::AddressOrigin origin{.writes = writes_at(address)};
    if (base.kind == ptx::Base::parameter) {
      origin.argument = base.index + 1;
      origin.pointer_offset = kernel.parameters[base.index].offset + base.offset;
      // What NVIDIA's libraries assume about their own hardware is not the user's mistake.
      const bool is_users =
          instruction.position < 0 || kernel.program->place_of(instruction.position) != nullptr;
      origin.is_read_only = is_users && instruction.opcode() == "ld" &&
                            instruction.mnemonic.find(".nc") != std::string::npos;
      // __ldg is inline assembly, which is given the generic address.
      origin.is_restricted = origin.is_read_only && base.is_global;
    } else if (base.kind == ptx::Base::variable &&
               kernel.program->address_of(base.name) == kSharedWindows.base(kDynamicSharedWindow)) {
      origin.shared_array =
          number_of_array(origins.shared_arrays, variable_name(std::string(base.name)));
      if (origin.shared_array != 0) {
        auto& array = origins.shared_arrays[origin.shared_array - 1];
        (origin.writes ? array.is_written : array.is_read) = true;
      }
    }
    origins.sites.push_back(origin);
    instructions.push_back(static_cast<int>(&instruction - function.instructions.data()));
  }
  origins.is_used_after = [&function, instructions, first = origins.first_site](u32 load,
                                                                                u32 store) {
    return std::max(load - first, store - first) < instructions.size() &&
           ptx::is_read_after(function, instructions[load - first], instructions[store - first]);
  };
  return origins;
}

std::vector<const events::Buffer*> read_only_yet_written(const events::AddressOrigins& origins,
                                                         std::span<const std::uint8_t> arguments,
                                                         Memory& memory) {
  std::vector<const events::Buffer*> both;
  if (std::ranges::none_of(origins.sites, &events::AddressOrigin::is_read_only)) return both;
  std::set<const events::Buffer*> read_only, written;
  for (const events::AddressOrigin& origin : origins.sites) {
    u64 pointer = 0;
    if (origin.argument == 0 || origin.pointer_offset >= arguments.size() ||
        arguments.size() - origin.pointer_offset < sizeof pointer) {
      continue;
    }
    std::memcpy(&pointer, &arguments[origin.pointer_offset], sizeof pointer);
    const Allocation* allocation = memory.nearest(pointer);
    if (allocation && origin.is_read_only) read_only.insert(&allocation->buffer);
    if (allocation && origin.writes) written.insert(&allocation->buffer);
  }
  std::ranges::set_intersection(read_only, written, std::back_inserter(both));
  return both;
}

}  // namespace warpwise::machine
