/// @file
/// Instantiating, updating and launching graphs.
#pragma once

#include "simulator/device/graphs/graph.hpp"

namespace warpwise::device {

Executable& executable_of(Call& call, Handle handle);
/// The copy in `executable` of a node of the graph that it was made from.
Node& instantiated_node(Call& call, Handle executable, Handle node);

/// Fails if the graph has a cycle.
Handle instantiate(Call& call, Graph& graph, bool frees_on_launch);
void destroy_executable(Call& call, Handle handle);

/// What keeps an executable from taking over the work of another graph.
struct GraphDifference {
  enum Kind { none, topology, node_type };
  Kind kind = none;
  Handle node = nullptr;
};
GraphDifference compare_shapes(Call& call, const Executable& executable, const Graph& changed);
/// `changed` must have the same shape.
void update_executable(Call& call, Executable& executable, const Graph& changed);

/// Nodes with no path between them run in different streams, so the checks see them as concurrent.
void launch_graph(Call& call, Handle handle, Stream& stream);

}  // namespace warpwise::device
