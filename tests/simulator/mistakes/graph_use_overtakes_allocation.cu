// kind: stream-race
// says: allocates it
// The kernel's node does not depend on the node that allocates its memory.
#include "../programs/graph_building.hpp"

__global__ void set(int* to, int value) {
  *to = value;  // <- fault
}

int main() {
  cudaGraph_t graph = new_graph();
  const Allocated scratch = add_allocation(graph, {});
#ifdef FIXED
  const Nodes after = {scratch.node};
#else
  const Nodes after;
#endif
  cudaGraphNode_t kernel = add_kernel(graph, after, set, scratch.data, 1);
  add_free(graph, {scratch.node, kernel}, scratch.data);
  run(instantiate(graph));
  std::puts("ok");
}
