// Graphs with memory nodes, child graphs, branches and loops.
#include "graph_building.hpp"

__global__ void set(int* to, int value) { *to = value; }
__global__ void append(int* trail, int digit) { *trail = *trail * 10 + digit; }
__global__ void append_from(int* trail, int* digit) { *trail = *trail * 10 + *digit; }
__global__ void count_down(int* left, cudaGraphConditionalHandle loop) {
  cudaGraphSetConditional(loop, --*left > 0);
}
__global__ void choose(int* value, cudaGraphConditionalHandle choice) {
  cudaGraphSetConditional(choice, *value);
}

unsigned long long graph_bytes() {
  unsigned long long bytes = 0;
  REQUIRE(cudaDeviceGraphMemTrim(0) == cudaSuccess);
  REQUIRE(cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttrUsedMemCurrent, &bytes) == cudaSuccess);
  return bytes;
}

void scratch_memory_lives_in_each_launch() {
  const Managed<int> trail(1);
  cudaGraph_t graph = new_graph();
  const Allocated scratch = add_allocation(graph, {});
  cudaGraphNode_t last = add_kernel(graph, {scratch.node}, set, scratch.data, 7);
  last = add_kernel(graph, {last}, append_from, &trail[0], scratch.data);
  add_free(graph, {last}, scratch.data);
  cudaGraphExec_t executable = instantiate(graph);
  run(executable);
  run(executable);
  REQUIRE(trail[0] == 77);
  REQUIRE(graph_bytes() == 0);
}

void memory_outlives_its_graph() {
  const Managed<int> trail(1);
  cudaGraph_t first = new_graph(), second = new_graph();
  const Allocated kept = add_allocation(first, {});
  add_kernel(first, {kept.node}, set, kept.data, 3);
  add_free(second, {add_kernel(second, {}, append_from, &trail[0], kept.data)}, kept.data);
  cudaGraphExec_t producer = instantiate(first, cudaGraphInstantiateFlagAutoFreeOnLaunch);
  cudaGraphExec_t consumer = instantiate(second);
  run(producer);
  run(consumer);
  run(producer);
  run(producer);
  REQUIRE(graph_bytes() != 0);
  append_from<<<1, 1>>>(trail, kept.data);
  REQUIRE(cudaFreeAsync(kept.data, nullptr) == cudaSuccess);
  finish_kernels();
  REQUIRE(trail[0] == 33);
  REQUIRE(graph_bytes() == 0);
}

void a_graph_that_never_runs_leaks_nothing() {
  cudaGraph_t graph = new_graph();
  add_allocation(graph, {});
  cudaGraphExecDestroy(instantiate(graph));
}

cudaGraph_t around_a_child(int* trail, int digit) {
  cudaGraph_t child = new_graph(), graph = new_graph(), clone = nullptr;
  add_kernel(child, {add_kernel(child, {}, append, trail, digit)}, append, trail, 3);
  cudaGraphNode_t before = add_kernel(graph, {}, append, trail, 1), middle = nullptr;
  REQUIRE(cudaGraphAddChildGraphNode(&middle, graph, &before, 1, child) == cudaSuccess);
  add_kernel(graph, {middle}, append, trail, 4);
  REQUIRE(cudaGraphClone(&clone, graph) == cudaSuccess);
  cudaGraphDestroy(child);
  cudaGraphDestroy(graph);
  return clone;
}

void children_are_cloned_and_updated() {
  const Managed<int> trail(1);
  cudaGraphExec_t executable = instantiate(around_a_child(trail, 2));
  run(executable);
  cudaGraphExecUpdateResultInfo info;
  REQUIRE(cudaGraphExecUpdate(executable, around_a_child(trail, 9), &info) == cudaSuccess);
  run(executable);
  REQUIRE(trail[0] == 12341934);
}

void a_loop_holds_a_switch() {
  const Managed<int> trail(1), left(1);
  cudaGraph_t graph = new_graph();
  const cudaGraphConditionalHandle loop = new_condition(graph, 1);
  const Conditional repeated = add_conditional(graph, {}, loop, cudaGraphCondTypeWhile);
  add_kernel(graph, {repeated.node}, append, &trail[0], 9);

  cudaGraph_t body = repeated.bodies[0];
  const cudaGraphConditionalHandle choice = new_condition(body, 0);
  const Conditional cases = add_conditional(body, {add_kernel(body, {}, choose, &left[0], choice)},
                                            choice, cudaGraphCondTypeSwitch, 3);
  for (int i = 0; i < 3; ++i) add_kernel(cases.bodies[i], {}, append, &trail[0], 5 + i);
  add_kernel(body, {cases.node}, count_down, &left[0], loop);

  cudaGraphExec_t executable = instantiate(graph);
  left[0] = 3;
  run(executable);
  REQUIRE(trail[0] == 769);
  left[0] = 1;
  run(executable);
  REQUIRE(trail[0] == 76969);
}

void a_body_is_captured() {
  const Managed<int> trail(1);
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaGraph_t graph = nullptr;
  cudaStreamCaptureStatus status;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaStreamGetCaptureInfo(stream, &status, nullptr, &graph);
  Conditional branch = add_conditional(graph, {}, new_condition(graph, 0), cudaGraphCondTypeIf, 2);
#if CUDART_VERSION >= 13000
  cudaStreamUpdateCaptureDependencies(stream, &branch.node, nullptr, 1);
#else
  cudaStreamUpdateCaptureDependencies(stream, &branch.node, 1);
#endif
  append<<<1, 1, 0, stream>>>(trail, 3);
  REQUIRE(cudaStreamEndCapture(stream, &graph) == cudaSuccess);
  for (int i = 0; i < 2; ++i) {
    cudaStreamBeginCaptureToGraph(stream, branch.bodies[i], nullptr, nullptr, 0,
                                  cudaStreamCaptureModeGlobal);
    append<<<1, 1, 0, stream>>>(trail, 1 + i);
    REQUIRE(cudaStreamEndCapture(stream, nullptr) == cudaSuccess);
  }
  run(instantiate(graph));
  REQUIRE(trail[0] == 23);
}

int main() {
  scratch_memory_lives_in_each_launch();
  memory_outlives_its_graph();
  a_graph_that_never_runs_leaks_nothing();
  children_are_cloned_and_updated();
  a_loop_holds_a_switch();
  a_body_is_captured();
  std::puts("ok");
}
