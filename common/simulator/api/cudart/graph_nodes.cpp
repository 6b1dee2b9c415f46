// Adding nodes to a graph, and changing them before or after it is instantiated.

#include "simulator/api/cudart/conversions.hpp"
#include "simulator/api/cudart/front.hpp"
#include "simulator/device/graphs/executables.hpp"
#include "simulator/device/graphs/graph_memory.hpp"
#include "simulator/device/graphs/graphs.hpp"
#include "simulator/device/graphs/nested_graphs.hpp"
#include "simulator/device/graphs/nodes.hpp"
#include "simulator/device/streams/host_functions.hpp"

using namespace warpwise;
using namespace warpwise::cudart;
using namespace warpwise::device;

namespace {

struct LinearCopy {
  void* to;
  const void* from;
  size_t bytes;
  cudaMemcpyKind kind;
};

struct EventUse {
  NodeType type;
  cudaEvent_t event;
};

// The parameters of a node that must know which graph it is for.
template <class Parameters>
struct InGraph {
  cudaGraph_t graph;
  Parameters parameters;
};

Node node_for(Call& call, std::nullptr_t) { return make_node(call, NodeType::empty); }

Node node_for(Call& call, EventUse use) { return event_node(call, use.type, use.event); }

Node node_for(Call& call, const cudaKernelNodeParams& p) {
  if (p.extra) call.unsupported("kernel arguments in `extra`");
  return kernel_node(call, p.func, shape_of(p.gridDim, p.blockDim, p.sharedMemBytes),
                     p.kernelParams);
}

Node node_for(Call& call, const cudaMemcpy3DParms& p) {
  const auto [to, from, size] = describe_3d_copy(call, p);
  call.require(!is_empty(size), "a node cannot copy nothing");
  return make_node(call, NodeType::copy, copy_job(call, to, from, size, direction_of(p.kind)));
}

Node node_for(Call& call, const LinearCopy& p) {
  call.require(p.bytes != 0, "a node cannot copy nothing");
  return make_node(call, NodeType::copy,
                   copy_job(call, rows_at(p.to), rows_at(p.from), {p.bytes}, direction_of(p.kind)));
}

Node node_for(Call& call, const cudaMemsetParams& p) {
  call.require(p.elementSize == 1 || p.elementSize == 2 || p.elementSize == 4,
               "elementSize is not 1, 2 or 4");
  call.require(p.width != 0 && p.height != 0, "its width or its height is 0");
  call.require((address_of(p.dst) | (p.height > 1 ? p.pitch : 0)) % p.elementSize == 0,
               "its address or its pitch is not a multiple of elementSize");
  return make_node(call, NodeType::fill,
                   fill_job(call, {address_of(p.dst), p.height > 1 ? p.pitch : 0}, p.value,
                            p.elementSize, {p.width * p.elementSize, p.height}));
}

Node node_for(Call& call, const cudaHostNodeParams& p) {
  call.require(p.fn != nullptr, "its function is null");
  return make_node(call, NodeType::host, host_function_job(call, [p] { p.fn(p.userData); }));
}

// The types of node whose parameters can be changed later.
Node node_for(Call& call, const cudaGraphNodeParams& p) {
  switch (p.type) {
    case cudaGraphNodeTypeKernel:
      return node_for(call, cudaKernelNodeParams{p.kernel.func, p.kernel.gridDim, p.kernel.blockDim,
                                                 p.kernel.sharedMemBytes, p.kernel.kernelParams,
                                                 p.kernel.extra});
    case cudaGraphNodeTypeMemcpy:
      return node_for(call, p.memcpy.copyParams);
    case cudaGraphNodeTypeMemset:
      return node_for(
          call, cudaMemsetParams{p.memset.dst, p.memset.pitch, p.memset.value, p.memset.elementSize,
                                 p.memset.width, p.memset.height});
    case cudaGraphNodeTypeHost:
      return node_for(call, cudaHostNodeParams{p.host.fn, p.host.userData});
    case cudaGraphNodeTypeEmpty:
      return node_for(call, nullptr);
    case cudaGraphNodeTypeWaitEvent:
      return event_node(call, NodeType::wait_event, p.eventWait.event);
    case cudaGraphNodeTypeEventRecord:
      return event_node(call, NodeType::event_record, p.eventRecord.event);
    default:
      call.unsupported(std::string(call.name()) + " for this type of node");
  }
}

// CUDA has two structures with the same members for this.
template <class Parameters>
Node allocation_node_for(Call& call, Parameters& p) {
  call.require(p.poolProps.allocType == cudaMemAllocationTypePinned &&
                   p.poolProps.location.type == cudaMemLocationTypeDevice,
               "poolProps does not ask for cudaMemAllocationTypePinned on a device");
  call.require(p.accessDescs != nullptr || p.accessDescCount == 0, "accessDescs is null");
  std::uint32_t granted_devices = 0;
  for (size_t i = 0; i < p.accessDescCount; ++i) {
    const int device = p.accessDescs[i].location.id;
    call.require_device(device, Error::invalid_value);
    if (grants_access(call, p.accessDescs[i])) granted_devices |= 1U << device;
  }
  Node node = allocation_node(call, p.poolProps.location.id, p.bytesize, granted_devices);
  p.dptr = reinterpret_cast<void*>(node.allocation->buffer.address);
  return node;
}

Node node_for(Call& call, InGraph<cudaMemAllocNodeParams*> in) {
  call.require(in.parameters != nullptr, "its parameters are null");
  return allocation_node_for(call, *in.parameters);
}

Node node_for(Call& call, InGraph<cudaMemFreeNodeParams> in) {
  return free_node(call, graph_of(call, in.graph), in.parameters.dptr);
}

Node node_for(Call& call, InGraph<cudaGraph_t> in) {
  return child_node(call, in.graph, in.parameters);
}

Node node_for(Call& call, InGraph<cudaGraphNodeParams*> in) {
  call.require(in.parameters != nullptr, "its parameters are null");
  cudaGraphNodeParams& p = *in.parameters;
  switch (p.type) {
    case cudaGraphNodeTypeMemAlloc:
      return allocation_node_for(call, p.alloc);
    case cudaGraphNodeTypeMemFree:
      return free_node(call, graph_of(call, in.graph), p.free.dptr);
    case cudaGraphNodeTypeGraph:
#if CUDART_VERSION >= 12090
      if (p.graph.ownership == cudaGraphChildGraphOwnershipMove)
        call.unsupported("moving a child graph into its parent");
#endif
      return child_node(call, in.graph, p.graph.graph);
    case cudaGraphNodeTypeConditional: {
      Node node = conditional_node(call, in.graph, reinterpret_cast<Handle>(p.conditional.handle),
                                   static_cast<Choice>(p.conditional.type), p.conditional.size);
      p.conditional.phGraph_out = reinterpret_cast<cudaGraph_t*>(node.bodies->data());
      return node;
    }
    default:
      return node_for(call, p);
  }
}

template <class Parameters>
Node node_for(Call& call, const Parameters* parameters) {
  call.require(parameters != nullptr, "its parameters are null");
  return node_for(call, *parameters);
}

// The runtime looks at a node's kernel, and at its direction, before it looks at any handle.
template <class Parameters>
void check_early(Call& call, const Parameters& p) {
  if constexpr (std::is_same_v<Parameters, LinearCopy>) {
    require_plausible_copy(call, {}, {}, {}, direction_of(p.kind));
  } else if constexpr (std::is_same_v<Parameters, const cudaKernelNodeParams*>) {
    if (p) [[maybe_unused]]
      const Kernel kernel(call, p->func);
  }
}

template <class Parameters>
cudaError_t add_to_graph(const char* name, cudaGraphNode_t* node, cudaGraph_t graph,
                         const cudaGraphNode_t* after, size_t count, Parameters parameters,
                         const cudaGraphEdgeData* edges = nullptr) {
  return api(name, [&](Call& call) {
    check_early(call, parameters);
    call.require_room(node);
    const NodeList dependencies = dependencies_of(call, after, edges, count);
    // Making a node can allocate memory or take a conditional handle, so it comes last.
    graph_of(call, graph);
    for (Handle dependency : dependencies) index_in(call, graph, dependency);
    call.give(node, add_node(call, graph, node_for(call, parameters), dependencies));
  });
}

// Changes the node in `executable` if one is given, else in its graph.
template <class Parameters>
cudaError_t set_parameters(const char* name, std::optional<cudaGraphExec_t> executable,
                           cudaGraphNode_t handle, Parameters parameters) {
  return api(name, [&](Call& call) {
    check_early(call, parameters);
    Node& node = executable ? instantiated_node(call, *executable, handle) : node_of(call, handle);
    change_node(call, node, node_for(call, parameters));
  });
}

}  // namespace

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                  const cudaGraphNode_t* after, size_t count) {
  return add_to_graph(__func__, node, graph, after, count, nullptr);
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t* node, cudaGraph_t graph,
                                     const cudaGraphNode_t* after, size_t count, void* to,
                                     const void* from, size_t bytes, cudaMemcpyKind kind) {
  return add_to_graph(__func__, node, graph, after, count, LinearCopy{to, from, bytes, kind});
}

cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void* to, const void* from,
                                           size_t bytes, cudaMemcpyKind kind) {
  return set_parameters(__func__, {}, node, LinearCopy{to, from, bytes, kind});
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t executable, cudaGraphNode_t node,
                                               void* to, const void* from, size_t bytes,
                                               cudaMemcpyKind kind) {
  return set_parameters(__func__, executable, node, LinearCopy{to, from, bytes, kind});
}

cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                        const cudaGraphNode_t* after, size_t count,
                                        cudaEvent_t event) {
  return add_to_graph(__func__, node, graph, after, count, EventUse{NodeType::event_record, event});
}

cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                      const cudaGraphNode_t* after, size_t count,
                                      cudaEvent_t event) {
  return add_to_graph(__func__, node, graph, after, count, EventUse{NodeType::wait_event, event});
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) {
  return api(__func__, [&](Call& call) { call.give(type, node_of(call, node).type); });
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node,
                                    unsigned is_enabled) {
  return api(__func__, [&](Call& call) {
    Node& found = instantiated_node(call, executable, node);
    call.require(found.type <= NodeType::fill, "only a kernel, a copy or a memset can be disabled");
    found.is_enabled = is_enabled != 0;
  });
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t handle, cudaKernelNodeParams* parameters) {
  return api(__func__, [&](Call& call) {
    const Node& node = node_of(call, handle);
    call.require(node.kernel != nullptr, "the node is not a kernel");
    KernelParameters& kept = *node.kernel;
    const events::Dim grid = kept.shape.grid, block = kept.shape.block;
    call.give(parameters,
              cudaKernelNodeParams{const_cast<void*>(kept.function),
                                   {grid.x, grid.y, grid.z},
                                   {block.x, block.y, block.z},
                                   static_cast<unsigned>(kept.shape.dynamic_shared_bytes),
                                   kept.arguments.data()});
  });
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                   const cudaGraphNode_t* after, size_t count,
                                   const cudaKernelNodeParams* parameters) {
  return add_to_graph(__func__, node, graph, after, count, parameters);
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node,
                                         const cudaKernelNodeParams* parameters) {
  return set_parameters(__func__, {}, node, parameters);
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* parameters) {
  return set_parameters(__func__, executable, node, parameters);
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                   const cudaGraphNode_t* after, size_t count,
                                   const cudaMemcpy3DParms* parameters) {
  return add_to_graph(__func__, node, graph, after, count, parameters);
}

cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node,
                                         const cudaMemcpy3DParms* parameters) {
  return set_parameters(__func__, {}, node, parameters);
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaMemcpy3DParms* parameters) {
  return set_parameters(__func__, executable, node, parameters);
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                   const cudaGraphNode_t* after, size_t count,
                                   const cudaMemsetParams* parameters) {
  return add_to_graph(__func__, node, graph, after, count, parameters);
}

cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const cudaMemsetParams* parameters) {
  return set_parameters(__func__, {}, node, parameters);
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaMemsetParams* parameters) {
  return set_parameters(__func__, executable, node, parameters);
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                 const cudaGraphNode_t* after, size_t count,
                                 const cudaHostNodeParams* parameters) {
  return add_to_graph(__func__, node, graph, after, count, parameters);
}

cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node, const cudaHostNodeParams* parameters) {
  return set_parameters(__func__, {}, node, parameters);
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                           const cudaHostNodeParams* parameters) {
  return set_parameters(__func__, executable, node, parameters);
}

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                     const cudaGraphNode_t* after, size_t count,
                                     cudaMemAllocNodeParams* parameters) {
  return add_to_graph(__func__, node, graph, after, count,
                      InGraph<cudaMemAllocNodeParams*>{graph, parameters});
}

cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                    const cudaGraphNode_t* after, size_t count, void* pointer) {
  return add_to_graph(__func__, node, graph, after, count,
                      InGraph<cudaMemFreeNodeParams>{graph, {pointer}});
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                       const cudaGraphNode_t* after, size_t count,
                                       cudaGraph_t child) {
  return add_to_graph(__func__, node, graph, after, count, InGraph<cudaGraph_t>{graph, child});
}

cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t handle, cudaGraph_t* child) {
  return api(__func__, [&](Call& call) {
    const Node& node = node_of(call, handle);
    call.require(node.type == NodeType::child, "the node is not a child graph");
    call.give(child, node.bodies->front());
  });
}

cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle* handle, cudaGraph_t graph,
                                             unsigned value, unsigned flags) {
  return api(__func__, [&](Call& call) {
    call.require(flags <= cudaGraphCondAssignDefault, "its flags are unknown");
    const auto at_launch = flags != 0 ? std::optional(value) : std::nullopt;
    call.give(handle, address_of(create_condition(call, graph, at_launch)));
  });
}

#if CUDART_VERSION >= 13000
cudaError_t cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                             const cudaGraphEdgeData* edges, size_t count,
                             cudaGraphNodeParams* parameters) {
  return add_to_graph(__func__, node, graph, after, count,
                      InGraph<cudaGraphNodeParams*>{graph, parameters}, edges);
}
#else
cudaError_t cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                             size_t count, cudaGraphNodeParams* parameters) {
  return add_to_graph(__func__, node, graph, after, count,
                      InGraph<cudaGraphNodeParams*>{graph, parameters});
}
#endif

cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, cudaGraphNodeParams* parameters) {
  return set_parameters(__func__, {}, node, parameters);
}

cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                       cudaGraphNodeParams* parameters) {
  return set_parameters(__func__, executable, node, parameters);
}
