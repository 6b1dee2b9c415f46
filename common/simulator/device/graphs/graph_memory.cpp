#include "simulator/device/graphs/graph_memory.hpp"

#include <algorithm>

#include "simulator/device/graphs/nodes.hpp"
#include "simulator/device/memory/allocations.hpp"
#include "simulator/device/system.hpp"

namespace warpwise::device {

GraphMemory& graph_memory_of(Call& call, int device) {
  call.require_device(device);
  return call.system.contexts[device].graph_memory;
}

Node memory_node(Call& call, NodeType type, machine::Allocation& allocation) {
  const bool allocates = type == NodeType::allocation;
  if (allocates) allocation.may_revive = allocation.is_promised = true;
  Node node = make_node(
      call, type,
      lifetime_job(call, allocation, allocates ? events::Work::allocates : events::Work::frees));
  node.allocation = &allocation;
  return node;
}

Node allocation_node(Call& call, int device, std::uint64_t bytes, std::uint32_t granted_devices) {
  call.require_device(device, Error::invalid_value);
  call.require(bytes != 0, "bytesize is 0");
  machine::Allocation& allocation = allocate_on(call, device, events::BufferKind::global, bytes);
  allocation.buffer.is_stream_ordered = true;
  allocation.granted_devices = granted_devices | 1U << device;
  return memory_node(call, NodeType::allocation, allocation);
}

Node free_node(Call& call, const Graph& graph, const void* pointer) {
  machine::Allocation* allocation = call.system.memory().nearest(address_of(pointer));
  call.require(
      allocation && allocation->may_revive && allocation->buffer.address == address_of(pointer),
      "a graph can free only what a graph allocated");
  const auto is_owner = [&](const Graph& one) {
    return has_node_for(one, NodeType::allocation, *allocation);
  };
  for (const auto& [handle, other] : call.system.graphs.all()) {
    if (!has_node_for(other, NodeType::free, *allocation)) continue;
    call.require(&other != &graph, "the graph frees that memory already");
    call.require(!is_owner(other) && !is_owner(graph), "another graph frees that memory");
  }
  return memory_node(call, NodeType::free, *allocation);
}

bool has_node_for(const Graph& graph, NodeType type, const machine::Allocation& allocation) {
  return std::ranges::any_of(graph.nodes, [&](const Node& node) {
    return node.type == type && node.allocation == &allocation;
  });
}

void provide_graph_memory(System& system, machine::Allocation& allocation) {
  if (!std::exchange(allocation.is_promised, false) && !allocation.is_freed) return;
  if (allocation.is_freed) system.memory().revive(allocation);
  GraphMemory& memory = system.contexts[allocation.device].graph_memory;
  memory.live_bytes += allocation.buffer.size;
  memory.held_bytes = std::max(memory.held_bytes, memory.live_bytes);
  memory.peak_used_bytes = std::max(memory.peak_used_bytes, memory.held_bytes);
  memory.peak_reserved_bytes = std::max(memory.peak_reserved_bytes, memory.held_bytes);
}

}  // namespace warpwise::device
