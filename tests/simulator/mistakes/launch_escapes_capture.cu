// One launch of a capture lacks its stream, so it runs once and is missing from the graph.
// kind: escaped-capture
// severity: warning
// says: the fourth value in <<<...>>>
#include "../programs/checking.hpp"

__global__ void add(int* total, int amount) { *total += amount; }

int main() {
  int *total, result = 0;
  cudaMalloc(&total, sizeof result);
  cudaMemset(total, 0, sizeof result);
  finish_kernels();
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t step;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  add<<<1, 1, 0, stream>>>(total, 1);
#ifdef FIXED
  add<<<1, 1, 0, stream>>>(total, 10);
#else
  add<<<1, 1>>>(total, 10);  // <- fault
#endif
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&step, graph);
  finish_kernels();
  for (int i = 0; i < 3; i++) cudaGraphLaunch(step, stream);
  finish_kernels();
  cudaMemcpy(&result, total, sizeof result, cudaMemcpyDeviceToHost);
  cudaFree(total);
  std::puts(result == 33 ? "ok" : "wrong");
}
