// The rules for graphs that allocate and free memory, and for graphs inside graphs.
// allows: api-error use-after-free
#include <cuda_runtime.h>

#include <cstdio>
#include <initializer_list>

#define SHOW(call) std::printf("%s: %s\n", #call, cudaGetErrorName(call))

constexpr size_t kSize = 64 << 20;
cudaGraphNode_t node;
cudaGraphExec_t exec, second;
void* pointer;

cudaGraph_t new_graph() {
  cudaGraph_t graph;
  cudaGraphCreate(&graph, 0);
  return graph;
}

cudaError_t add_allocation(cudaGraph_t graph, size_t size, int device = 0) {
  cudaMemAllocNodeParams parameters{};
  parameters.poolProps.allocType = cudaMemAllocationTypePinned;
  parameters.poolProps.location = {cudaMemLocationTypeDevice, device};
  parameters.bytesize = size;
  const cudaError_t error = cudaGraphAddMemAllocNode(&node, graph, nullptr, 0, &parameters);
  pointer = parameters.dptr;
  return error;
}

void show_memory(const char* when) {
  cudaDeviceSynchronize();
  std::printf("%s:", when);
  for (const auto which : {cudaGraphMemAttrUsedMemCurrent, cudaGraphMemAttrUsedMemHigh,
                           cudaGraphMemAttrReservedMemCurrent, cudaGraphMemAttrReservedMemHigh}) {
    unsigned long long bytes = 0;
    cudaDeviceGetGraphMemAttribute(0, which, &bytes);
    std::printf(" %llu", bytes);
  }
  std::printf("\n");
}

int main() {
  void* plain;
  cudaMalloc(&plain, 4);
  cudaGraph_t graph = new_graph(), clone;
  SHOW(add_allocation(new_graph(), 0));
  SHOW(add_allocation(new_graph(), 4, 40));
  SHOW(cudaGraphAddMemFreeNode(&node, graph, nullptr, 0, plain));
  SHOW(cudaGraphAddMemFreeNode(&node, graph, nullptr, 0, nullptr));
  SHOW(add_allocation(graph, kSize));
  const cudaGraphNode_t allocation = node;
  SHOW(cudaGraphAddMemFreeNode(&node, graph, &allocation, 1, pointer));
  SHOW(cudaGraphAddMemFreeNode(&node, graph, &allocation, 1, pointer));
  SHOW(cudaGraphAddMemFreeNode(&node, new_graph(), nullptr, 0, pointer));
  SHOW(cudaGraphClone(&clone, graph));
  SHOW(cudaGraphAddChildGraphNode(&node, new_graph(), nullptr, 0, graph));
  SHOW(cudaGraphInstantiate(&exec, graph));
  SHOW(cudaGraphInstantiate(&second, graph));
  show_memory("instantiated");
  SHOW(cudaGraphLaunch(exec, nullptr));
  show_memory("launched");
  SHOW(cudaDeviceGraphMemTrim(0));
  show_memory("trimmed");
  unsigned long long number = 1;
  SHOW(cudaDeviceSetGraphMemAttribute(0, cudaGraphMemAttrUsedMemHigh, &number));
  number = 0;
  SHOW(cudaDeviceSetGraphMemAttribute(0, cudaGraphMemAttrUsedMemCurrent, &number));
  SHOW(cudaDeviceSetGraphMemAttribute(0, cudaGraphMemAttrUsedMemHigh, &number));
  SHOW(cudaDeviceSetGraphMemAttribute(0, cudaGraphMemAttrReservedMemHigh, &number));
  show_memory("reset");
  cudaGraphExecDestroy(exec);

  graph = new_graph();
  add_allocation(graph, kSize);
  SHOW(cudaGraphInstantiate(&exec, graph));
  SHOW(cudaGraphLaunch(exec, nullptr));
  show_memory("kept");
  SHOW(cudaGraphLaunch(exec, nullptr));
  SHOW(cudaDeviceGraphMemTrim(0));
  show_memory("trimmed while kept");
  SHOW(cudaFree(pointer));
  show_memory("freed");
  cudaGraph_t freeing = new_graph();
  SHOW(cudaGraphAddMemFreeNode(&node, freeing, nullptr, 0, pointer));
  SHOW(cudaGraphAddMemFreeNode(&node, new_graph(), nullptr, 0, pointer));
  SHOW(cudaGraphInstantiate(&second, freeing));
  SHOW(cudaGraphLaunch(exec, nullptr));
  SHOW(cudaGraphLaunch(second, nullptr));
  SHOW(cudaGraphLaunch(second, nullptr));
  SHOW(cudaDeviceSynchronize());
  cudaFree(plain);
}
