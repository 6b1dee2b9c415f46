// Whole graphs: their edges, and instantiating, updating and launching them.
#include <algorithm>

#include "simulator/api/cudart/front.hpp"
#include "simulator/device/graphs/capture.hpp"
#include "simulator/device/graphs/executables.hpp"
#include "simulator/device/graphs/graphs.hpp"
#include "simulator/device/streams/streams.hpp"

#include <utility>

using namespace warpwise;
using namespace warpwise::cudart;
using namespace warpwise::device;

namespace {

// Without `out`, only counts. With it, `count` says how much room there is, and then what was used.
void give_nodes(Call& call, NodeList nodes, cudaGraphNode_t* out, size_t* count) {
  call.require(count != nullptr, "the pointer for the count is null");
  const size_t room = std::exchange(*count, out ? std::min(*count, nodes.size()) : nodes.size());
  if (!out) return;
  nodes.resize(room);
  for (Handle node : nodes) *out++ = static_cast<cudaGraphNode_t>(node);
}

cudaError_t list_nodes(const char* name, cudaGraph_t graph, bool roots_only, cudaGraphNode_t* out,
                       size_t* count) {
  return context_api(name, [&](Call& call) {
    NodeList nodes;
    for (const Node& node : graph_of(call, graph).nodes) {
      if (!roots_only || node.after.empty()) nodes.push_back(node.handle);
    }
    give_nodes(call, std::move(nodes), out, count);
  });
}

cudaError_t list_edges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                       cudaGraphEdgeData* kinds, size_t* count) {
  return api("cudaGraphGetEdges", [&](Call& call) {
    const std::vector<Node>& nodes = graph_of(call, graph).nodes;
    NodeList starts, ends;
    for (const Node& node : nodes) {
      for (const size_t earlier : node.after)
        starts.push_back(nodes[earlier].handle), ends.push_back(node.handle);
    }
    size_t room = count ? *count : 0;
    if (kinds) std::fill_n(kinds, room, cudaGraphEdgeData{});
    give_nodes(call, std::move(starts), from, &room);
    give_nodes(call, std::move(ends), to, count);
  });
}

cudaError_t change_edges(const char* name, bool adds, cudaGraph_t graph,
                         const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                         const cudaGraphEdgeData* kinds, size_t count) {
  return context_api(name, [&](Call& call) {
    call.require(count == 0 || (from && to), "a list of nodes is null");
    for (size_t i = 0; i < count; ++i) {
      if (kinds && (kinds[i].type != 0 || kinds[i].from_port != 0))
        call.unsupported("programmatic dependencies between nodes");
      (adds ? add_edge : remove_edge)(call, graph, from[i], to[i]);
    }
  });
}

cudaGraphExecUpdateResultInfo update_result(GraphDifference difference) {
  constexpr std::array kResults = {cudaGraphExecUpdateSuccess,
                                   cudaGraphExecUpdateErrorTopologyChanged,
                                   cudaGraphExecUpdateErrorNodeTypeChanged};
  return {kResults[difference.kind], static_cast<cudaGraphNode_t>(difference.node)};
}

}  // namespace

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags) {
  return context_api(__func__, [&](Call& call) {
    call.require(flags == 0, "its flags are not 0");
    call.give(graph, create_graph(call));
  });
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t original) {
  return context_api(__func__, [&](Call& call) { call.give(clone, clone_graph(call, original)); });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return context_api(__func__, [&](Call& call) { destroy_graph(call, graph); });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return list_nodes(__func__, graph, false, nodes, count);
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return list_nodes(__func__, graph, true, nodes, count);
}

#if CUDART_VERSION >= 13000
cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                              cudaGraphEdgeData* kinds, size_t* count) {
  return list_edges(graph, from, to, kinds, count);
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to, const cudaGraphEdgeData* kinds,
                                     size_t count) {
  return change_edges(__func__, true, graph, from, to, kinds, count);
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                        const cudaGraphNode_t* to, const cudaGraphEdgeData* kinds,
                                        size_t count) {
  return change_edges(__func__, false, graph, from, to, kinds, count);
}
#else
cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                              size_t* count) {
  return list_edges(graph, from, to, nullptr, count);
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to, size_t count) {
  return change_edges(__func__, true, graph, from, to, nullptr, count);
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                        const cudaGraphNode_t* to, size_t count) {
  return change_edges(__func__, false, graph, from, to, nullptr, count);
}
#endif

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* handle, cudaGraph_t graph,
                                 unsigned long long flags) {
  return api(__func__, [&](Call& call) {
    constexpr unsigned long long kAllowed = cudaGraphInstantiateFlagAutoFreeOnLaunch |
                                            cudaGraphInstantiateFlagDeviceLaunch |
                                            cudaGraphInstantiateFlagUseNodePriority;
    call.require((flags & ~kAllowed) == 0,
                 "its flags are unknown, or only for cudaGraphInstantiateWithParams");
    forbid_if_unsafe_in_capture(call);
    call.require_room(handle);
    if ((flags & cudaGraphInstantiateFlagDeviceLaunch) != 0)
      call.unsupported("launching a graph from a kernel");
    const bool frees_on_launch = (flags & cudaGraphInstantiateFlagAutoFreeOnLaunch) != 0;
    call.give(handle, instantiate(call, graph_of(call, graph), frees_on_launch));
  });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph,
                                          unsigned long long flags) {
  return cudaGraphInstantiate(executable, graph, flags);
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo* info) {
  return context_api(__func__, [&](Call& call) {
    Executable& old = executable_of(call, executable);
    const Graph& changed = graph_of(call, graph);
    call.give(info, update_result(compare_shapes(call, old, changed)));
    // Programs try an update first, and instantiate anew if it fails.
    if (info->result != cudaGraphExecUpdateSuccess)
      Call::fail(as_error(cudaErrorGraphExecUpdateFailure));
    update_executable(call, old, changed);
  });
}

// Uploading only makes the first launch faster.
cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream) {
  return api(__func__, [&](Call& call) {
    forbid_if_capturing(call, stream_of(call, stream), "it cannot be captured");
    executable_of(call, executable);
  });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t handle) {
  return api(__func__,
             [&](Call& call) { launch_graph(call, executable, stream_of(call, handle)); });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  return context_api(__func__, [&](Call& call) { destroy_executable(call, executable); });
}
