/// @file
/// Captures and graphs.
#pragma once

#include "memory_steps.hpp"
#include "work_steps.hpp"

inline cudaStreamCaptureMode a_capture_mode() {
  return static_cast<cudaStreamCaptureMode>(one_in(24) ? 3 : any({0, 1, 2}));
}

inline void begin_capture() { CALL(cudaStreamBeginCapture, a_stream(), a_capture_mode()); }

inline void show_graph(cudaGraph_t graph) {
  size_t nodes = 0, roots = 0;
  cudaGraphGetNodes(graph, nullptr, &nodes);
  cudaGraphGetRootNodes(graph, nullptr, &roots);
  show(nodes, roots);
}

inline void keep_graph(bool succeeded, cudaGraph_t graph) {
  Named<cudaGraph_t>& slot = slot_in(objects.graphs);
  if (!succeeded || !graph) return;
  replace(slot, graph, objects.old_graphs);
  show(slot);
  show_graph(graph);
}

inline void end_capture() {
  cudaGraph_t graph = nullptr;
  const bool done = CALL(cudaStreamEndCapture, a_stream(), mostly_at(graph));
  keep_graph(done, graph);
}

inline void instantiate() {
  Named<cudaGraphExec_t>& slot = slot_in(objects.executables);
  cudaGraphExec_t executable = nullptr;
  if (!CALL(cudaGraphInstantiateWithFlags, mostly_at(executable), slot_in(objects.graphs),
            mostly({0ULL}, {1ULL, 2ULL, 8ULL, 0x100ULL})))
    return;
  replace(slot, executable, objects.old_executables);
  show(slot);
}

inline void launch_graph() { CALL(cudaGraphLaunch, slot_in(objects.executables), a_stream()); }

inline Steps capture_steps() {
  return {
      begin_capture,
      begin_capture,
      end_capture,
      end_capture,
      launch,
      launch,
      record_event,
      record_event,
      wait_for_event,
      wait_for_event,
      copy_in_stream,
      fill_in_stream,
      allocate_in_stream,
      free_in_stream,
      instantiate,
      launch_graph,
      [] {
        cudaStreamCaptureStatus status{};
        if (CALL(cudaStreamIsCapturing, a_stream(), mostly_at(status))) show(status);
      },
      [] {
        cudaStreamCaptureMode mode = a_capture_mode();
        const cudaStreamCaptureMode wanted = mode;
        CALL(cudaThreadExchangeStreamCaptureMode, &mode);
        show(wanted, mode);
      },
  };
}

inline Named<cudaGraphNode_t> a_node() { return any_of(objects.nodes).handle; }

/// `add` is given the place for the node, the graph, and the list of dependencies with its length.
template <class Add>
void add_node(Add add) {
  Node& slot = any_of(objects.nodes);
  const Named<cudaGraph_t> graph = one_in(6) ? objects.graphs[1] : objects.graphs[0];
  const Named<cudaGraphNode_t> first = a_node(), second = a_node();
  const cudaGraphNode_t after[] = {first.value, second.value};
  const auto count = any<size_t>({0, 0, 0, 1, 1, 2});
  cudaGraphNode_t node = nullptr;
  if (add(mostly_at(node), graph, after, count)) slot.handle.value = node, slot.graph = graph.value;
  show(slot.handle, first, second);
}

inline cudaKernelNodeParams kernel_parameters(Kernel kernel) {
  return {const_cast<void*>(kernel.value), a_grid(), a_block(), shared_bytes()};
}

template <class Use>
void with_kernel_parameters(Use use) {
  const Kernel kernel = a_kernel();
  const cudaKernelNodeParams p = kernel_parameters(kernel);
  use(&p);
  show(kernel, p.gridDim, p.blockDim, p.sharedMemBytes);
}

inline void add_kernel_node() {
  with_kernel_parameters([](const cudaKernelNodeParams* p) {
    add_node([&](auto... where) { return CALL(cudaGraphAddKernelNode, where..., p); });
  });
}

// Without this, most calls about graphs would only be given null handles.
inline void build_small_graph() {
  for (Node& node : objects.nodes) {
    const cudaKernelNodeParams p{reinterpret_cast<void*>(plain), 1, 1};
    node.graph = objects.graphs[0].value;
    one_in(3)
        ? CALL(cudaGraphAddEmptyNode, &node.handle.value, objects.graphs[0], &node.handle.value, 0)
        : CALL(cudaGraphAddKernelNode, &node.handle.value, objects.graphs[0], &node.handle.value, 0,
               &p);
  }
  instantiate();
}

inline void add_memset_node() {
  const Pointer to = memory_to_fill();
  const cudaMemsetParams p{to.value,  a_pitch(), mostly({1U}, {256U}), mostly({1U, 4U}, {2U, 3U}),
                           a_width(), a_height()};
  add_node([&](auto... where) { return CALL(cudaGraphAddMemsetNode, where..., &p); });
  show(to, p.pitch, p.value, p.elementSize, p.width, p.height);
}

inline cudaError_t change_edge(bool adds, cudaGraph_t graph, cudaGraphNode_t from,
                               cudaGraphNode_t to) {
#if CUDART_VERSION >= 13000
  return (adds ? cudaGraphAddDependencies : cudaGraphRemoveDependencies)(graph, &from, &to, nullptr,
                                                                         1);
#else
  return (adds ? cudaGraphAddDependencies : cudaGraphRemoveDependencies)(graph, &from, &to, 1);
#endif
}

inline void destroy_graph() {
  Named<cudaGraph_t>& slot = objects.graphs[one_in(4) ? 0 : 1];
  if (!CALL(cudaGraphDestroy, slot)) return;
  for (Node& node : objects.nodes) {
    if (node.graph == slot.value) node.handle.value = nullptr;
  }
  slot.value = nullptr;
}

inline Steps graph_steps() {
  return {
      instantiate,
      instantiate,
      instantiate,
      launch_graph,
      launch_graph,
      add_kernel_node,
      add_kernel_node,
      add_kernel_node,
      add_memset_node,
      destroy_graph,
      [] { add_node([](auto... where) { return CALL(cudaGraphAddEmptyNode, where...); }); },
      [] {
        add_node([](auto... where) {
          const Copy copy = a_copy();
          return CALL(cudaGraphAddMemcpyNode1D, where..., copy.to, copy.from, bytes_to_copy(),
                      copy.kind);
        });
      },
      [] {
        const cudaHostNodeParams p{mostly_at(count_host_function), nullptr};
        add_node([&](auto... where) { return CALL(cudaGraphAddHostNode, where..., &p); });
        show(p.fn);
      },
      [] {
        add_node([](auto... where) {
          return one_in(2) ? CALL(cudaGraphAddEventRecordNode, where..., an_event())
                           : CALL(cudaGraphAddEventWaitNode, where..., an_event());
        });
      },
      [] {
        add_node([](auto node, auto graph, auto... after) {
          // The driver crashes if a graph is its own child.
          const auto child = objects.graphs[graph.name == objects.graphs[1].name ? 0 : 1];
          return CALL(cudaGraphAddChildGraphNode, node, graph, after..., child);
        });
      },
      [] { CALL(change_edge, !one_in(3), slot_in(objects.graphs), a_node(), a_node()); },
      [] {
        cudaGraph_t graph = nullptr;
        const bool done = one_in(4)
                              ? CALL(cudaGraphCreate, mostly_at(graph), mostly({0U}, {1U}))
                              : CALL(cudaGraphClone, mostly_at(graph), slot_in(objects.graphs));
        keep_graph(done, graph);
      },
      [] {
        cudaGraphNodeType type{};
        if (CALL(cudaGraphNodeGetType, a_node(), mostly_at(type))) show(type);
      },
      [] {
        with_kernel_parameters([](const cudaKernelNodeParams* p) {
          one_in(2)
              ? CALL(cudaGraphKernelNodeSetParams, a_node(), p)
              : CALL(cudaGraphExecKernelNodeSetParams, slot_in(objects.executables), a_node(), p);
        });
      },
      [] { CALL(cudaGraphNodeSetEnabled, slot_in(objects.executables), a_node(), any({0U, 1U})); },
      [] {
        cudaGraphExecUpdateResultInfo info{};
        CALL(cudaGraphExecUpdate, slot_in(objects.executables), slot_in(objects.graphs), &info);
        show(info.result);
      },
      [] { CALL(cudaGraphUpload, slot_in(objects.executables), a_stream()); },
      [] {
        Named<cudaGraphExec_t>& slot = any_of(objects.executables);
        if (CALL(cudaGraphExecDestroy, slot)) slot.value = nullptr;
      },
  };
}
