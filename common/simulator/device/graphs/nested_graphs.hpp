/// @file
/// Nodes that hold graphs of their own: child graphs and conditional nodes.
#pragma once

#include "simulator/device/graphs/graph.hpp"

namespace warpwise::device {

/// A node for `parent` that holds a copy of `child`.
Node child_node(Call& call, Handle parent, Handle child);

Handle create_condition(Call& call, Handle graph, std::optional<unsigned> at_launch);
/// A node for `parent` with `bodies` empty graphs, which the program then fills.
Node conditional_node(Call& call, Handle parent, Handle condition, Choice choice, unsigned bodies);

/// The instantiated body that a conditional node runs now, or null.
const Executable* chosen_body(Call& call, const Node& node);

}  // namespace warpwise::device
