// The driver and the runtime share memory, streams, events and kernels, on two devices.
// flags: -lcuda --gpus 2
// flags: -lcuda --gpus 2 --default-stream per-thread
#include <cuda.h>
#include <cudaTypedefs.h>
#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <string>

#define REQUIRE(condition) \
  if (!(condition)) std::printf("line %d\n", __LINE__), std::exit(1)
#define SUCCEEDS(call) REQUIRE((call) == 0)

__global__ void add(int* values, int amount) { values[threadIdx.x] += amount; }

int last_of(CUdeviceptr values) {
  int host[4] = {};
  SUCCEEDS(cudaMemcpy(host, reinterpret_cast<void*>(values), sizeof host, cudaMemcpyDeviceToHost));
  return host[3];
}

void share_a_stream_and_a_graph() {
  int* values = nullptr;
  SUCCEEDS(cudaMalloc(&values, 16));
  const auto address = reinterpret_cast<CUdeviceptr>(values);
  CUstream stream = nullptr;
  SUCCEEDS(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
  SUCCEEDS(cuMemsetD32Async(address, 1000, 4, stream));
  add<<<1, 4, 0, stream>>>(values, 1);

  CUfunction function = nullptr;
  SUCCEEDS(cudaGetFuncBySymbol(&function, reinterpret_cast<void*>(add)));
  int amount = 10;
  void* arguments[] = {&values, &amount};
  CUgraph graph = nullptr;
  CUgraphExec executable = nullptr;
  SUCCEEDS(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  const CUlaunchConfig config{1, 1, 1, 4, 1, 1, 0, stream};
  SUCCEEDS(cuLaunchKernelEx(&config, function, arguments, nullptr));
  SUCCEEDS(cuStreamEndCapture(stream, &graph));
  SUCCEEDS(cuGraphInstantiate(&executable, graph, 0));
  SUCCEEDS(cuGraphLaunch(executable, stream));
  SUCCEEDS(cudaGraphLaunch(executable, stream));

  cudaEvent_t done = nullptr;
  SUCCEEDS(cudaEventCreate(&done));
  SUCCEEDS(cuEventRecord(done, stream));
  SUCCEEDS(cuStreamWaitEvent(nullptr, done, 0));
  SUCCEEDS(cuLaunchKernel(function, 1, 1, 1, 4, 1, 1, 0, nullptr, arguments, nullptr));
  REQUIRE(last_of(address) == 1031);
  SUCCEEDS(cuGraphExecDestroy(executable));
  SUCCEEDS(cuGraphDestroy(graph));
  SUCCEEDS(cuEventDestroy(done));
  SUCCEEDS(cudaStreamDestroy(stream));
  SUCCEEDS(cuMemFree(address));
}

// Nothing frees the second context's memory but its end, which leaves the first's alone.
void use_a_context_on_each_device() {
  CUdeviceptr first = 0, second = 0;
  CUcontext primary = nullptr, own = nullptr, owner = nullptr;
  SUCCEEDS(cuCtxGetCurrent(&primary));
  SUCCEEDS(cuMemAllocManaged(&first, 16, CU_MEM_ATTACH_GLOBAL));
  for (const int device : {0, 1}) {
    SUCCEEDS(cuCtxCreate_v4(&own, nullptr, 0, device));
    int current = -1;
    SUCCEEDS(cudaGetDevice(&current));
    REQUIRE(current == device);
    SUCCEEDS(cuMemAlloc(&second, 16));
    SUCCEEDS(cuPointerGetAttribute(&owner, CU_POINTER_ATTRIBUTE_CONTEXT, second));
    REQUIRE(owner == own);
    SUCCEEDS(cuMemsetD32(second, 7, 4));
    add<<<1, 4>>>(reinterpret_cast<int*>(second), device);
    SUCCEEDS(cuMemcpyPeer(first, primary, second, own, 16));
    SUCCEEDS(cuCtxDestroy(own));
    REQUIRE(last_of(first) == 7 + device);
  }
  SUCCEEDS(cuMemFree(first));
}

void copy_slices() {
  int host[2][2][2] = {{{1, 2}, {3, 4}}, {{5, 6}, {7, 8}}};
  CUDA_MEMCPY3D copy{};  // NOLINT(bugprone-invalid-enum-default-initialization)
  copy.srcMemoryType = CU_MEMORYTYPE_HOST, copy.dstMemoryType = CU_MEMORYTYPE_DEVICE;
  copy.srcHost = host, copy.srcXInBytes = 4, copy.srcPitch = 8, copy.srcHeight = 2;
  SUCCEEDS(cuMemAllocAsync(&copy.dstDevice, 16, nullptr));
  copy.dstPitch = copy.WidthInBytes = 4, copy.dstHeight = copy.Height = copy.Depth = 2;
  SUCCEEDS(cuMemcpy3D(&copy));
  REQUIRE(last_of(copy.dstDevice) == 8);
  SUCCEEDS(cuMemFreeAsync(copy.dstDevice, nullptr));
}

// The version chooses among functions that take different arguments.
void find_functions_by_version() {
  void* found = nullptr;
  SUCCEEDS(cuGetProcAddress("cuCtxCreate", &found, 12050, 0, nullptr));
  REQUIRE(found == reinterpret_cast<void*>(cuCtxCreate_v4));
  SUCCEEDS(cuGetProcAddress("cuCtxCreate", &found, 11000, 0, nullptr));
  CUcontext context = nullptr;
  SUCCEEDS(reinterpret_cast<PFN_cuCtxCreate_v3020>(found)(&context, 0, 1));
  CUdevice device = 0;
  SUCCEEDS(cuCtxGetDevice(&device));
  REQUIRE(device == 1);
  SUCCEEDS(cuCtxDestroy(context));
  SUCCEEDS(cudaGetDriverEntryPointByVersion("cuMemcpyHtoD", &found, 12000, cudaEnableDefault));
  REQUIRE(found == reinterpret_cast<void*>(cuMemcpyHtoD));
}

// Every load must come before the first store, so the kernel keeps 60 values at once. PTX of
// this age does not state the size of its addresses.
int registers_under_limit(size_t limit) {
  std::string loads, stores;
  for (int i = 0; i < 60; ++i) {
    loads += "ld.volatile.global.u32 %v" + std::to_string(i) + ", [%p];\n";
    stores += "st.volatile.global.u32 [%p], %v" + std::to_string(i) + ";\n";
  }
  const std::string code =
      ".version 2.2\n.target sm_20\n.entry hoard(.param .u64 p) {\n"
      ".reg .u32 %v<60>;\n.reg .u64 %p;\nld.param.u64 %p, [p];\n" +
      loads + stores + "}\n";
  CUjit_option option = CU_JIT_MAX_REGISTERS;
  void* value = reinterpret_cast<void*>(limit);
  CUmodule module = nullptr;
  CUfunction hoard = nullptr;
  int registers = 0;
  SUCCEEDS(cuModuleLoadDataEx(&module, code.c_str(), 1, &option, &value));
  SUCCEEDS(cuModuleGetFunction(&hoard, module, "hoard"));
  SUCCEEDS(cuFuncGetAttribute(&registers, CU_FUNC_ATTRIBUTE_NUM_REGS, hoard));
  SUCCEEDS(cuModuleUnload(module));
  return registers;
}

int main() {
  share_a_stream_and_a_graph();
  REQUIRE(registers_under_limit(128) >= 60 && registers_under_limit(32) == 32);
  use_a_context_on_each_device();
  copy_slices();
  find_functions_by_version();
  std::puts("ok");
}
