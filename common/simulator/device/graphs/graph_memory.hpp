/// @file
/// Memory that graphs allocate. It keeps its address, and lives again in every launch.
#pragma once

#include "simulator/device/graphs/graph.hpp"

namespace warpwise::device {

/// What one device holds for its graphs. It holds on to what they free until it is trimmed.
struct GraphMemory {
  std::uint64_t live_bytes = 0, held_bytes = 0;
  std::uint64_t peak_used_bytes = 0, peak_reserved_bytes = 0;
};
GraphMemory& graph_memory_of(Call& call, int device);

/// A node that allocates or frees `allocation`.
Node memory_node(Call& call, NodeType type, machine::Allocation& allocation);
/// Bit n of `granted_devices` lets device n use the memory too.
Node allocation_node(Call& call, int device, std::uint64_t bytes, std::uint32_t granted_devices);
/// Fails unless `graph` may free the memory at `pointer`.
Node free_node(Call& call, const Graph& graph, const void* pointer);

bool has_node_for(const Graph& graph, NodeType type, const machine::Allocation& allocation);

/// What a launch does at an allocation node.
void provide_graph_memory(System& system, machine::Allocation& allocation);

}  // namespace warpwise::device
