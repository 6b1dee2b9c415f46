/// @file
/// Short forms of the calls that build and run a graph.
#pragma once

#include <vector>

#include "checking.hpp"

using Nodes = std::vector<cudaGraphNode_t>;

inline cudaGraph_t new_graph() {
  cudaGraph_t graph = nullptr;
  REQUIRE(cudaGraphCreate(&graph, 0) == cudaSuccess);
  return graph;
}

inline cudaError_t try_to_add(cudaGraphNode_t* node, cudaGraph_t graph, const Nodes& after,
                              cudaGraphNodeParams& parameters) {
#if CUDART_VERSION >= 13000
  return cudaGraphAddNode(node, graph, after.data(), nullptr, after.size(), &parameters);
#else
  return cudaGraphAddNode(node, graph, after.data(), after.size(), &parameters);
#endif
}

inline cudaGraphNode_t add(cudaGraph_t graph, const Nodes& after, cudaGraphNodeParams& parameters) {
  cudaGraphNode_t node = nullptr;
  REQUIRE(try_to_add(&node, graph, after, parameters) == cudaSuccess);
  return node;
}

/// A kernel of one thread.
template <class... Arguments>
cudaGraphNode_t add_kernel(cudaGraph_t graph, const Nodes& after, void (*kernel)(Arguments...),
                           Arguments... arguments) {
  void* pointers[] = {&arguments...};
  cudaGraphNodeParams parameters{cudaGraphNodeTypeKernel};
  parameters.kernel.func = reinterpret_cast<void*>(kernel);
  parameters.kernel.gridDim = parameters.kernel.blockDim = dim3(1);
  parameters.kernel.kernelParams = pointers;
  return add(graph, after, parameters);
}

struct Allocated {
  cudaGraphNode_t node;
  int* data;
};

inline Allocated add_allocation(cudaGraph_t graph, const Nodes& after) {
  cudaGraphNodeParams parameters{cudaGraphNodeTypeMemAlloc};
  parameters.alloc.poolProps.allocType = cudaMemAllocationTypePinned;
  parameters.alloc.poolProps.location = {cudaMemLocationTypeDevice, 0};
  parameters.alloc.bytesize = sizeof(int);
  const cudaGraphNode_t node = add(graph, after, parameters);
  return {node, static_cast<int*>(parameters.alloc.dptr)};
}

inline void add_free(cudaGraph_t graph, const Nodes& after, void* data) {
  cudaGraphNodeParams parameters{cudaGraphNodeTypeMemFree};
  parameters.free.dptr = data;
  add(graph, after, parameters);
}

inline cudaGraphConditionalHandle new_condition(cudaGraph_t graph, unsigned at_launch) {
  cudaGraphConditionalHandle handle = 0;
  REQUIRE(cudaGraphConditionalHandleCreate(&handle, graph, at_launch, cudaGraphCondAssignDefault) ==
          cudaSuccess);
  return handle;
}

struct Conditional {
  cudaGraphNode_t node;
  cudaGraph_t* bodies;
};

inline Conditional add_conditional(cudaGraph_t graph, const Nodes& after,
                                   cudaGraphConditionalHandle handle,
                                   cudaGraphConditionalNodeType type, unsigned bodies = 1) {
  cudaGraphNodeParams parameters{cudaGraphNodeTypeConditional};
  parameters.conditional = {handle, type, bodies};
  const cudaGraphNode_t node = add(graph, after, parameters);
  return {node, parameters.conditional.phGraph_out};
}

/// Destroys `graph`, which its instantiation must not need.
inline cudaGraphExec_t instantiate(cudaGraph_t graph, unsigned long long flags = 0) {
  cudaGraphExec_t executable = nullptr;
  REQUIRE(cudaGraphInstantiate(&executable, graph, flags) == cudaSuccess);
  REQUIRE(cudaGraphDestroy(graph) == cudaSuccess);
  return executable;
}

inline void run(cudaGraphExec_t executable) {
  REQUIRE(cudaGraphLaunch(executable, nullptr) == cudaSuccess);
  finish_kernels();
}
