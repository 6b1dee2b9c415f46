// What the runtime inside a kernel returns, and the order of the grids that a kernel launches.
// flags: -rdc=true
// allows: api-error invalid-launch
#include <cuda_runtime.h>

#include <cstdio>

#define SHOW(call) std::printf("%s: %s\n", #call, cudaGetErrorName(call))

#define NOTE(call) printf("%s: %d\n", #call, static_cast<int>(call))

__device__ int trail, deepest, refused, refusal;
__global__ void nothing() {}
__global__ void append(int digit) { trail = trail * 10 + digit; }
__global__ void append_twice(int digit) {
  append<<<1, 1>>>(digit);
  append<<<1, 1, 0, cudaStreamTailLaunch>>>(digit + 1);
}
__global__ void in_order() {
  append_twice<<<1, 1, 0, cudaStreamTailLaunch>>>(5);
  append<<<1, 1, 0, cudaStreamTailLaunch>>>(7);
  append<<<1, 1>>>(1);
  append<<<1, 1>>>(2);
}
__global__ void descend(int depth) {
  deepest = depth;
  if (depth < 200) descend<<<1, 1>>>(depth + 1);
}
__global__ void many(int count) {
  for (int i = 0; i < count; ++i) {
    nothing<<<1, 1, 0, cudaStreamTailLaunch>>>();
    if (const cudaError_t error = cudaGetLastError()) {
      ++refused;
      refusal = error;
    }
  }
}
__global__ void calls() {
  nothing<<<1, 2048>>>();
  NOTE(cudaPeekAtLastError());
  NOTE(cudaGetLastError());
  NOTE(cudaGetLastError());
  nothing<<<0, 1>>>();
  NOTE(cudaGetLastError());
  nothing<<<1, 1, 100000>>>();
  NOTE(cudaGetLastError());
  cudaStream_t stream;
  cudaEvent_t event;
  NOTE(cudaStreamCreateWithFlags(&stream, cudaStreamDefault));
  NOTE(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  NOTE(cudaEventCreateWithFlags(&event, cudaEventDefault));
  NOTE(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  NOTE(cudaEventRecord(event, stream));
  NOTE(cudaEventRecord(event, cudaStreamTailLaunch));
  NOTE(cudaStreamWaitEvent(cudaStreamFireAndForget, event, 0));
  NOTE(cudaEventDestroy(event));
  NOTE(cudaStreamDestroy(stream));
  void* memory;
  NOTE(cudaMalloc(&memory, 1 << 30));
  NOTE(cudaMalloc(&memory, 16));
  NOTE(cudaFree(memory));
  printf("%s, %s\n", cudaGetErrorName(cudaErrorInvalidValue),
         cudaGetErrorString(cudaErrorInvalidValue));
}

void show(const char* what, const int& variable) {
  int value = 0;
  const cudaError_t error = cudaMemcpyFromSymbol(&value, variable, sizeof value);
  std::printf("%s: %d, %s\n", what, value, cudaGetErrorName(error));
}

int main() {
  size_t pending = 0;
  cudaDeviceGetLimit(&pending, cudaLimitDevRuntimePendingLaunchCount);
  std::printf("%zu launches may be pending\n", pending);
  in_order<<<1, 1>>>();
  show("trail", trail);
  calls<<<1, 1>>>();
  SHOW(cudaDeviceSynchronize());
  descend<<<1, 1>>>(1);
  show("deepest", deepest);
  many<<<1, 1>>>(3000);
  show("refused", refused);
  show("with", refusal);
}
