// The rules for conditional nodes and child graphs.
// allows: api-error
#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <initializer_list>

#define SHOW(call) std::printf("%s: %s\n", #call, cudaGetErrorName(call))

cudaGraph_t graph, *bodies;
cudaGraphNode_t node;
cudaGraphExec_t exec, second;
cudaGraphConditionalHandle handle;
int* count;

__global__ void add(int* to, int amount) { *to += amount; }
__device__ int calls[4];
__global__ void end_after(cudaGraphConditionalHandle condition, int rounds) {
  cudaGraphSetConditional(condition, ++calls[rounds] < rounds);
}
void on_host(void*) {}

void start(unsigned value = 1) {
  cudaGraphCreate(&graph, 0);
  cudaGraphConditionalHandleCreate(&handle, graph, value, cudaGraphCondAssignDefault);
}

cudaError_t add_conditional(cudaGraphConditionalNodeType type, unsigned size) {
  cudaGraphNodeParams parameters{cudaGraphNodeTypeConditional};
  parameters.conditional.handle = handle;
  parameters.conditional.type = type;
  parameters.conditional.size = size;
#if CUDART_VERSION >= 13000
  const cudaError_t error = cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &parameters);
#else
  const cudaError_t error = cudaGraphAddNode(&node, graph, nullptr, 0, &parameters);
#endif
  bodies = parameters.conditional.phGraph_out;
  return error;
}

void add_kernel(cudaGraph_t to, int amount) {
  void* arguments[] = {&count, &amount};
  const cudaKernelNodeParams parameters{reinterpret_cast<void*>(add), 1, 1, 0, arguments};
  cudaGraphNode_t added;
  cudaGraphAddKernelNode(&added, to, nullptr, 0, &parameters);
}

void add_countdown(cudaGraph_t to, cudaGraphConditionalHandle condition, int rounds) {
  void* arguments[] = {&condition, &rounds};
  const cudaKernelNodeParams parameters{reinterpret_cast<void*>(end_after), 1, 1, 0, arguments};
  cudaGraphNode_t added;
  if (cudaGraphAddKernelNode(&added, to, nullptr, 0, &parameters) != cudaSuccess) std::exit(1);
}

int run() {
  int result = 0;
  cudaMemset(count, 0, sizeof(int));
  cudaGraphInstantiate(&exec, graph);
  cudaGraphLaunch(exec, nullptr);
  cudaMemcpy(&result, count, sizeof(int), cudaMemcpyDeviceToHost);
  return result;
}

int main() {
  cudaMalloc(&count, sizeof(int));
  cudaGraph_t other;
  start();
  SHOW(cudaGraphInstantiate(&exec, graph));
  SHOW(cudaGraphConditionalHandleCreate(&handle, graph, 0, 2));
  start();
  SHOW(add_conditional(cudaGraphCondTypeIf, 0));
  SHOW(add_conditional(cudaGraphCondTypeIf, 3));
  SHOW(add_conditional(cudaGraphCondTypeWhile, 2));
  SHOW(add_conditional(cudaGraphCondTypeSwitch, 0));
  start();
  SHOW(add_conditional(cudaGraphCondTypeIf, 1));
  const cudaGraph_t body = bodies[0];
  SHOW(add_conditional(cudaGraphCondTypeIf, 1));
  SHOW(cudaGraphClone(&other, graph));
  cudaGraphCreate(&other, 0);
  SHOW(cudaGraphAddChildGraphNode(&node, other, nullptr, 0, graph));
  SHOW(cudaGraphInstantiate(&exec, graph));
  SHOW(cudaGraphInstantiate(&second, graph));
  SHOW(cudaGraphInstantiate(&second, body));
  start();
  cudaGraphCreate(&graph, 0);
  SHOW(add_conditional(cudaGraphCondTypeIf, 1));
  SHOW(cudaGraphInstantiate(&exec, graph));
  start();
  add_conditional(cudaGraphCondTypeIf, 1);
  const cudaHostNodeParams host{on_host, nullptr};
  SHOW(cudaGraphAddHostNode(&node, bodies[0], nullptr, 0, &host));
  SHOW(cudaGraphInstantiate(&exec, graph));

  for (const auto type : {cudaGraphCondTypeIf, cudaGraphCondTypeSwitch})
    for (unsigned value = 0; value < 3; ++value) {
      start(value);
      add_conditional(type, 2);
      add_kernel(bodies[0], 1);
      add_kernel(bodies[1], 10);
      std::printf("type %d with the value %u adds %d\n", type, value, run());
    }

  cudaGraph_t child, embedded;
  cudaGraphCreate(&graph, 0);
  cudaGraphCreate(&child, 0);
  add_kernel(child, 1);
  SHOW(cudaGraphAddChildGraphNode(&node, graph, nullptr, 0, child));
  add_kernel(child, 10);
  SHOW(cudaGraphChildGraphNodeGetGraph(node, &embedded));
  std::printf("the child is a copy: %d, and adds %d\n", embedded != child, run());
  SHOW(cudaGraphInstantiate(&second, embedded));

  // An if node in a loop of three rounds. Its own body clears its condition.
  start();
  const cudaGraph_t outer = graph;
  const cudaGraphConditionalHandle loop = handle;
  add_conditional(cudaGraphCondTypeWhile, 1);
  graph = bodies[0];
  cudaGraphConditionalHandleCreate(&handle, outer, 1, cudaGraphCondAssignDefault);
  SHOW(add_conditional(cudaGraphCondTypeIf, 1));
  add_countdown(graph, loop, 3);
  add_countdown(bodies[0], handle, 1);
  add_kernel(bodies[0], 1);
  graph = outer;
  std::printf("with a handle of the outer graph, the branch is taken %d times\n", run());
  cudaGraphExecDestroy(exec);
  SHOW(cudaGraphInstantiate(&exec, graph));
  SHOW(cudaGraphDestroy(embedded));
  cudaFree(count);
}
