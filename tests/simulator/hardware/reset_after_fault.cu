// What calls return after a kernel has failed, and after a reset that follows. The state lasts
// until the process ends, so each case runs in a child.
// allows: out-of-bounds misaligned assert crash api-error use-after-free bad-free
// flags: -lcuda
#include <cuda.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cassert>
#include <cstdio>

#define SHOW(call) show(#call, call)

void show(const char* call, cudaError_t error) {
  std::printf("  %s: %s\n", call, cudaGetErrorName(error));
}
void show(const char* call, CUresult result) { std::printf("  %s: %d\n", call, result); }

__device__ int variable;
__global__ void store(int* pointer) { *pointer = 1; }
__global__ void trap() { __trap(); }
__global__ void check(int value) { assert(value != 0); }

void* memory;
int number;
unsigned flags;
size_t size;

void fail_and_wait() {
  store<<<1, 1>>>(nullptr);
  SHOW(cudaDeviceSynchronize());
}

void reset_and_allocate() {
  SHOW(cudaDeviceReset());
  SHOW(cudaMalloc(&memory, 4));
}

void read_errors() {
  SHOW(cudaPeekAtLastError());
  SHOW(cudaGetLastError());
  SHOW(cudaPeekAtLastError());
  SHOW(cudaGetLastError());
}

void make_many_calls() {
  cudaDeviceProp properties{};
  cudaPointerAttributes pointer{};
  cudaFuncAttributes function{};
  cudaStream_t stream = nullptr;
  cudaEvent_t event = nullptr;
  cudaGraph_t graph = nullptr;
  read_errors();
  SHOW(cudaGetDeviceCount(&number));
  SHOW(cudaGetDevice(&number));
  SHOW(cudaGetDeviceProperties(&properties, 0));
  SHOW(cudaDeviceGetAttribute(&number, cudaDevAttrWarpSize, 0));
  SHOW(cudaRuntimeGetVersion(&number));
  SHOW(cudaGetDeviceFlags(&flags));
  SHOW(cudaPointerGetAttributes(&pointer, &number));
  read_errors();
  SHOW(cudaMalloc(&memory, 4));
  read_errors();
  SHOW(cudaMallocHost(&memory, 4));
  SHOW(cudaFree(nullptr));
  SHOW(cudaMemGetInfo(&size, &size));
  SHOW(cudaMemcpyToSymbol(variable, &number, 4));
  SHOW(cudaStreamCreate(&stream));
  SHOW(cudaEventCreate(&event));
  SHOW(cudaGraphCreate(&graph, 0));
  SHOW(cudaFuncGetAttributes(&function, trap));
  SHOW(cudaLaunchKernel(trap, 1, 1, nullptr));
  SHOW(cudaStreamQuery(nullptr));
  SHOW(cudaDeviceSynchronize());
  SHOW(cudaSetDeviceFlags(0));
  SHOW(cudaSetDevice(0));
  SHOW(cudaMalloc(&memory, 4));
}

void use_the_driver() {
  CUcontext context = nullptr;
  CUdeviceptr address = 0;
  SHOW(cuCtxSynchronize());
  SHOW(cuMemAlloc(&address, 4));
  SHOW(cuDevicePrimaryCtxReset(0));
  SHOW(cuDevicePrimaryCtxRetain(&context, 0));
#if CUDA_VERSION >= 13000
  SHOW(cuCtxCreate(&context, nullptr, 0, 0));
#else
  SHOW(cuCtxCreate(&context, 0, 0));
#endif
  SHOW(cuMemAlloc(&address, 4));
}

void in_child(const char* title, void (*body)()) {
  std::printf("%s\n", title);
  std::fflush(stdout);
  if (fork() == 0) {
    body();
    std::fflush(stdout);
    _exit(0);
  }
  int status = 0;
  wait(&status);
  if (status != 0) std::puts("  crashed");
}

int main() {
  in_child("A bad address", [] {
    fail_and_wait();
    make_many_calls();
    SHOW(cudaDeviceReset());
    make_many_calls();
    reset_and_allocate();
    sleep(1);
    SHOW(cudaMalloc(&memory, 4));
  });
  in_child("A trap", [] {
    trap<<<1, 1>>>();
    SHOW(cudaDeviceSynchronize());
    reset_and_allocate();
  });
  in_child("An assertion", [] {
    check<<<1, 1>>>(0);
    SHOW(cudaDeviceSynchronize());
    read_errors();
    reset_and_allocate();
  });
  in_child("A misaligned address", [] {
    cudaMalloc(&memory, 8);
    store<<<1, 1>>>(reinterpret_cast<int*>(static_cast<char*>(memory) + 1));
    SHOW(cudaDeviceSynchronize());
    reset_and_allocate();
  });
  in_child("A failure that the host has not waited for", [] {
    store<<<1, 1>>>(nullptr);
    reset_and_allocate();
    read_errors();
  });
  in_child("The driver", [] {
    fail_and_wait();
    use_the_driver();
  });
  in_child("No failure", [] {
    SHOW(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));
    SHOW(cudaSetDevice(-1));
    SHOW(cudaDeviceReset());
    read_errors();
    SHOW(cudaGetDeviceFlags(&flags));
    std::printf("  flags: %u\n", flags);
    reset_and_allocate();
  });
}
