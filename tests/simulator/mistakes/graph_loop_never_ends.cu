// kind: timeout
// says: run its body 100 times
// flags: --budget 100000
// The body of a while node counts down, but never tells the loop.
#include "../programs/graph_building.hpp"

__device__ int left = 100;

__global__ void count_down(cudaGraphConditionalHandle loop) {
  --left;
#ifdef FIXED
  cudaGraphSetConditional(loop, left > 0);
#endif
}

int main() {
  cudaGraph_t graph = new_graph();
  const cudaGraphConditionalHandle loop = new_condition(graph, 1);
  cudaGraphNodeParams parameters{cudaGraphNodeTypeConditional};
  parameters.conditional = {loop, cudaGraphCondTypeWhile, 1};
  cudaGraphNode_t node;
#if CUDART_VERSION >= 13000
#define NO_DEPENDENCIES nullptr, nullptr, 0
#else
#define NO_DEPENDENCIES nullptr, 0
#endif
  cudaGraphAddNode(&node, graph, NO_DEPENDENCIES, &parameters);  // <- fault
  add_kernel(parameters.conditional.phGraph_out[0], {}, count_down, loop);
  cudaGraphLaunch(instantiate(graph), nullptr);
  std::puts(cudaDeviceSynchronize() == cudaSuccess ? "ok" : "wrong");
}
