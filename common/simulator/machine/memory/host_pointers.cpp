#include "simulator/machine/memory/host_pointers.hpp"

#include <algorithm>
#include <cstring>

#include "simulator/machine/binding/program.hpp"
#include "simulator/ptx/address_bases.hpp"

namespace warpwise::machine {
namespace {

using events::PointerRoute;

// A virtual call reads the function's address from the table that its object points to.
bool loads_target_of_call(const ptx::Function& function, const ptx::Instruction& load) {
  const auto is_result = [&](const ptx::Operand& operand) {
    return operand.kind == ptx::Operand::reg && load.operands[0].kind == ptx::Operand::reg &&
           operand.index == load.operands[0].index;
  };
  return std::ranges::any_of(function.instructions, [&](const ptx::Instruction& instruction) {
    return instruction.opcode() == "call" && std::ranges::any_of(instruction.operands, is_result);
  });
}

// The argument that holds the pointer which is closest below `address`, or -1.
int argument_pointing_near(const Launch& launch, u64 address) {
  u64 distance = 1 << 16;
  int argument = -1;
  for (int i = 0; i < std::ssize(launch.kernel->parameters); ++i) {
    const Field& field = launch.kernel->parameters[i];
    const u64 end = std::min<u64>(field.offset + field.bytes, launch.parameters.size());
    for (u64 at = field.offset, pointer = 0; at + sizeof pointer <= end; at += sizeof pointer) {
      std::memcpy(&pointer, &launch.parameters[at], sizeof pointer);
      if (address - pointer < distance) distance = address - pointer, argument = i;
    }
  }
  return argument;
}

PointerRoute route_through_argument(const ptx::Function& kernel, int index) {
  const std::vector<std::string> types = parameter_types(kernel.name);
  PointerRoute route{.argument = index + 1};
  if (types.size() == kernel.parameters.size()) route.type = types[index];
  const auto names = [&](const char* part) { return route.type.find(part) != std::string::npos; };
  if (route.type.ends_with('&')) {
    route.way = PointerRoute::reference;
  } else if (kernel.variables[kernel.parameters[index]].type.bytes() != 1) {
    route.way = PointerRoute::plain_argument;  // An object is an array of bytes.
  } else {
    route.way = names("{lambda") || names("__nv_dl_") ? PointerRoute::lambda : PointerRoute::member;
  }
  return route;
}

}  // namespace

PointerRoute route_of_host_pointer(const Warp& warp, const Op& op, u64 address) {
  const ptx::Function& function = *warp.frame().routine->function;
  const std::vector<ptx::Operand>& operands = op.instruction->operands;
  const auto operand = std::ranges::find(operands, ptx::Operand::address, &ptx::Operand::kind);
  if (operand == operands.end()) return {};
  const ptx::Base base = ptx::AddressBases(function).of(*operand);
  const Launch& launch = warp.grid().launch;
  const int argument =
      base.kind == ptx::Base::parameter ? base.index : argument_pointing_near(launch, address);
  PointerRoute route;
  if (argument >= 0) route = route_through_argument(*launch.kernel->function, argument);
  if (route.way != PointerRoute::plain_argument && loads_target_of_call(function, *op.instruction))
    return {PointerRoute::virtual_table};
  return argument < 0 && base.kind == ptx::Base::loaded ? PointerRoute{PointerRoute::memory}
                                                        : route;
}

}  // namespace warpwise::machine
