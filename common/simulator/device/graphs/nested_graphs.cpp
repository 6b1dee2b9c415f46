#include "simulator/device/graphs/nested_graphs.hpp"

#include "simulator/device/graphs/graphs.hpp"
#include "simulator/device/graphs/nodes.hpp"
#include "simulator/device/system.hpp"

namespace warpwise::device {
namespace {

Node node_with_bodies(Call& call, NodeType type, Handle parent, std::vector<Handle> bodies) {
  for (Handle body : bodies) graph_of(call, body).parent = parent;
  Node node = make_node(call, type);
  node.bodies = std::make_shared<std::vector<Handle>>(std::move(bodies));
  return node;
}

}  // namespace

Node child_node(Call& call, Handle parent, Handle child) {
  call.require(child != parent, "a graph cannot be its own child");
  return node_with_bodies(call, NodeType::child, parent, {clone_graph(call, child)});
}

Handle create_condition(Call& call, Handle graph, std::optional<unsigned> at_launch) {
  Graph& owner = graph_of(call, graph);
  Handle handle = call.system.conditions.add({graph, at_launch});
  owner.conditions.push_back(call.system.conditions.find(handle));
  return handle;
}

Node conditional_node(Call& call, Handle parent, Handle condition, Choice choice, unsigned bodies) {
  Condition& chooser = call.system.conditions.at(call, condition);
  call.require(choice >= Choice::if_else && choice <= Choice::by_number, "its type is unknown");
  call.require(bodies != 0, "its size is 0");
  call.require(choice != Choice::if_else || bodies <= 2, "an if node has one or two bodies");
  call.require(choice != Choice::loop || bodies == 1, "a while node has one body");
  Handle around = parent;
  while (around && around != chooser.graph) around = graph_of(call, around).parent;
  call.require(around != nullptr, "the conditional handle was created for another graph");
  call.require(!chooser.has_node, "another node has that conditional handle");
  chooser.has_node = true;
  std::vector<Handle> graphs(bodies);
  for (Handle& graph : graphs) graph = create_graph(call);
  Node node = node_with_bodies(call, NodeType::conditional, parent, std::move(graphs));
  node.condition = &chooser;
  node.choice = choice;
  return node;
}

const Executable* chosen_body(Call& call, const Node& node) {
  if (!node.condition->value) {
    call.system.log.add(
        {.kind = "uninitialized",
         .severity = report::Severity::warning,
         .message = "Nothing has set the condition of the node that is added here.\nCreate its "
                    "handle with cudaGraphCondAssignDefault, or make the node depend on a kernel "
                    "that always calls cudaGraphSetConditional.",
         .places = {node.job.place, call.place()}});
  }
  const unsigned value = node.condition->value.value_or(0);
  const std::size_t index = node.choice == Choice::by_number ? value : value == 0 ? 1 : 0;
  return index < node.instantiated_bodies.size() ? node.instantiated_bodies[index].get() : nullptr;
}

}  // namespace warpwise::device
