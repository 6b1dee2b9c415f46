#include "simulator/device/graphs/graphs.hpp"

#include <algorithm>

#include "simulator/device/graphs/nested_graphs.hpp"
#include "simulator/device/system.hpp"

namespace warpwise::device {

bool Graph::is_unique() const {
  return std::ranges::any_of(nodes,
                             [](const Node& node) { return node.allocation || node.condition; });
}

Graph& graph_of(Call& call, Handle handle) { return call.system.graphs.at(call, handle); }

Node& node_of(Call& call, Handle handle) {
  const NodeAt at = call.system.nodes.at(call, handle);
  return graph_of(call, at.graph).nodes[at.index];
}

std::size_t index_in(Call& call, Handle graph, Handle node) {
  const NodeAt at = call.system.nodes.at(call, node);
  call.require(at.graph == graph, "a node belongs to another graph");
  return at.index;
}

Handle create_graph(Call& call) { return call.system.graphs.add({}); }

Handle clone_graph(Call& call, Handle original) {
  const Graph& graph = graph_of(call, original);
  call.require(!graph.is_unique(), "a graph with memory or conditional nodes cannot be copied",
               Error::not_supported);
  Handle clone = create_graph(call);
  // The copies keep their edges, which are indices.
  for (Node node : graph.nodes) {
    if (node.bodies) node.bodies = child_node(call, clone, node.bodies->front()).bodies;
    add_node(call, clone, std::move(node), {});
  }
  return clone;
}

Handle add_node(Call& call, Handle graph, Node node, std::span<const Handle> dependencies) {
  std::vector<Node>& nodes = graph_of(call, graph).nodes;
  for (Handle dependency : dependencies) {
    const std::size_t index = index_in(call, graph, dependency);
    call.require(std::ranges::count(node.after, index) == 0, "a dependency is listed twice");
    node.after.push_back(index);
  }
  node.handle = call.system.nodes.add({graph, nodes.size()});
  return nodes.emplace_back(std::move(node)).handle;
}

void destroy_graph(Call& call, Handle graph) {
  call.require(!graph_of(call, graph).parent, "the graph belongs to a node of another graph");
  for (const Node& node : graph_of(call, graph).nodes) {
    call.system.nodes.remove(node.handle);
    if (!node.bodies) continue;
    for (Handle body : *node.bodies) {
      graph_of(call, body).parent = nullptr;
      destroy_graph(call, body);
    }
  }
  call.system.graphs.remove(graph);
}

void add_edge(Call& call, Handle graph, Handle from, Handle to) {
  const std::size_t earlier = index_in(call, graph, from), later = index_in(call, graph, to);
  std::vector<std::size_t>& after = graph_of(call, graph).nodes[later].after;
  call.require(earlier != later, "a node cannot depend on itself");
  call.require(std::ranges::count(after, earlier) == 0, "the dependency exists already");
  after.push_back(earlier);
}

void remove_edge(Call& call, Handle graph, Handle from, Handle to) {
  const std::size_t earlier = index_in(call, graph, from), later = index_in(call, graph, to);
  call.require(std::erase(graph_of(call, graph).nodes[later].after, earlier) != 0,
               "there is no such dependency");
}

}  // namespace warpwise::device
