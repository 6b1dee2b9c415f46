// Modules, libraries and launches of the driver API, and the errors that they return.
// flags: -lcuda
// allows: api-error invalid-launch
#include <cuda_runtime.h>

#include <cstring>
#include <string>

#include "driver_calls.hpp"

const std::string kHeader = ".version 8.0\n.target sm_75\n.address_size 64\n";
const std::string kBody = R"(
.visible .global .align 4 .u32 offset = 40;
.visible .entry ends_unaligned(.param .u64 first, .param .u32 last) { ret; }
.visible .entry add(.param .u32 amount, .param .u64 out) {
  .reg .b32 %r<3>;
  .reg .b64 %rd<2>;
  ld.param.u32 %r0, [amount];
  ld.param.u64 %rd0, [out];
  cvta.to.global.u64 %rd1, %rd0;
  ld.global.u32 %r1, [offset];
  add.s32 %r2, %r0, %r1;
  st.global.u32 [%rd1], %r2;
  ret;
}
)";
const std::string kCode = kHeader + kBody;

__global__ void built_in() {}

int read(CUdeviceptr address) {
  int value = 0;
  cuMemcpyDtoH(&value, address, sizeof value);
  return value;
}

void bad_code() {
  CUmodule module = nullptr;
  SHOW(cuModuleLoadData(&module, nullptr));
  SHOW(cuModuleLoadData(&module, "no code at all"));
  SHOW(cuModuleLoadData(&module, (kCode + "oops").c_str()));
  SHOW(cuModuleLoadData(&module, ".version 99.0\n.target sm_75\n.address_size 64\n"));
  SHOW(cuModuleLoadData(&module, ".version 8.7\n.target sm_120\n.address_size 64\n"));
  SHOW(cuModuleLoad(&module, "/no/such/file.ptx"));
  SHOW(cuModuleUnload(nullptr));
  char log[200] = "";
  CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void* values[] = {log, reinterpret_cast<void*>(sizeof log)};
  SHOW(cuModuleLoadDataEx(&module, (kCode + "oops").c_str(), 2, options, values));
  PRINT(std::strlen(log) > 0);
}

CUresult launch(CUfunction function, unsigned blocks, unsigned threads, unsigned shared,
                void** arguments, void** extra = nullptr) {
  return cuLaunchKernel(function, blocks, 1, 1, threads, 1, 1, shared, nullptr, arguments, extra);
}

void launches(CUfunction add, CUdeviceptr out) {
  int amount = 2;
  void* arguments[] = {&amount, &out};
  SHOW(launch(add, 1, 1, 0, arguments));
  PRINT(read(out));
  SHOW(launch(add, 0, 1, 0, arguments));
  SHOW(launch(add, 1, 2048, 0, arguments));
  SHOW(launch(add, 1, 1, 100000, arguments));
  SHOW(cuFuncSetAttribute(add, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 100000));
  SHOW(launch(add, 1, 1, 100000, arguments));
  SHOW(cuFuncSetAttribute(add, CU_FUNC_ATTRIBUTE_NUM_REGS, 1));
  SHOW(launch(nullptr, 1, 1, 0, arguments));
  SHOW(launch(add, 1, 1, 0, nullptr));
  struct {
    int amount;
    CUdeviceptr out;
    long unused;
  } packed{5, out, 0};
  size_t size = 16;
  void* extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &size,
                   CU_LAUNCH_PARAM_END};
  SHOW(launch(add, 1, 1, 0, nullptr, extra));
  PRINT(read(out));
  SHOW(launch(add, 1, 1, 0, arguments, extra));
  size = 24;
  SHOW(launch(add, 1, 1, 0, nullptr, extra));
  for (int attribute = 0; attribute < 16; ++attribute) {
    if (attribute == CU_FUNC_ATTRIBUTE_NUM_REGS) continue;  // It depends on the compiler.
    int value = -7;
    const CUresult result = cuFuncGetAttribute(&value, CUfunction_attribute(attribute), add);
    std::printf("function attribute %d: %d, error %d\n", attribute, value, result);
  }
  int blocks = 0;
  int threads = 0;
  SHOW(cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, add, 256, 0));
  PRINT(blocks);
  SHOW(cuOccupancyMaxPotentialBlockSize(&blocks, &threads, add, nullptr, 0, 0));
  PRINT(blocks);
  PRINT(threads);
  SHOW(cuOccupancyMaxPotentialBlockSize(&blocks, &threads, add, nullptr, 40000, 200));
  PRINT(blocks);
  PRINT(threads);
}

void modules(CUdeviceptr out) {
  CUmodule module = nullptr;
  CUfunction add = nullptr;
  CUdeviceptr offset = 0;
  size_t bytes = 0;
  SHOW(cuModuleLoadData(&module, kCode.c_str()));
  SHOW(cuModuleGetFunction(&add, module, "absent"));
  SHOW(cuModuleGetFunction(&add, nullptr, "add"));
  SHOW(cuModuleGetFunction(&add, module, "add"));
  SHOW(cuModuleGetGlobal(&offset, &bytes, module, "absent"));
  SHOW(cuModuleGetGlobal(&offset, &bytes, module, "offset"));
  PRINT(bytes);
  PRINT(read(offset));
  launches(add, out);
  SHOW(cuModuleGetFunction(&add, module, "ends_unaligned"));
  long packed[2] = {};
  for (size_t size : {8, 12, 16}) {
    void* extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &size,
                     CU_LAUNCH_PARAM_END};
    SHOW(launch(add, 1, 1, 0, nullptr, extra));
  }
  SHOW(cuModuleUnload(module));
}

void libraries(CUdeviceptr out) {
  CUlibrary library = nullptr;
  CUkernel kernel = nullptr;
  CUfunction add = nullptr;
  CUmodule module = nullptr;
  int amount = 9;
  void* arguments[] = {&amount, &out};
  SHOW(cuLibraryLoadData(&library, kCode.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0));
  SHOW(cuLibraryGetKernel(&kernel, library, "absent"));
  SHOW(cuLibraryGetKernel(&kernel, library, "add"));
  SHOW(launch(CUfunction(kernel), 1, 1, 0, arguments));
  PRINT(read(out));
  SHOW(cuKernelGetFunction(&add, kernel));
  SHOW(cuLibraryGetModule(&module, library));
  SHOW(cuModuleGetFunction(&add, module, "add"));
  SHOW(cuModuleUnload(module));
  SHOW(cuLibraryUnload(library));
  PRINT(cudaGetFuncBySymbol(&add, reinterpret_cast<void*>(built_in)));
  SHOW(launch(add, 1, 1, 0, nullptr));
}

const std::string kCaller = kHeader + R"(
.extern .func (.param .u32 result) answer();
.visible .entry ask(.param .u64 out) {
  .reg .b32 %r<1>;
  .reg .b64 %rd<1>;
  .param .u32 result;
  call (result), answer, ();
  ld.param.u32 %r0, [result];
  ld.param.u64 %rd0, [out];
  st.u32 [%rd0], %r0;
  ret;
}
)";
const std::string kCallee = kHeader + R"(
.visible .func (.param .u32 result) answer() {
  st.param.u32 [result], 17;
  ret;
}
)";

CUresult add_ptx(CUlinkState state, std::string text) {
  return cuLinkAddData(state, CU_JIT_INPUT_PTX, text.data(), text.size() + 1, "unit", 0, nullptr,
                       nullptr);
}

void linking(CUdeviceptr out) {
  CUlinkState state = nullptr;
  void* image = nullptr;
  size_t bytes = 0;
  CUmodule module = nullptr;
  CUfunction ask = nullptr;
  void* arguments[] = {&out};
  SHOW(cuLinkCreate(0, nullptr, nullptr, &state));
  SHOW(add_ptx(state, kCaller));
  SHOW(add_ptx(state, kCallee));
  SHOW(cuLinkComplete(state, &image, &bytes));
  SHOW(cuModuleLoadData(&module, image));
  SHOW(cuLinkDestroy(state));
  SHOW(cuModuleGetFunction(&ask, module, "ask"));
  SHOW(launch(ask, 1, 1, 0, arguments));
  PRINT(read(out));
  SHOW(cuModuleUnload(module));
  SHOW(cuLinkCreate(0, nullptr, nullptr, &state));
  SHOW(add_ptx(state, kCode + "oops"));
  SHOW(cuLinkDestroy(state));
}

int main() {
  cudaFree(nullptr);
  CUdeviceptr out = 0;
  cuMemAlloc(&out, 4);
  bad_code();
  modules(out);
  libraries(out);
  linking(out);
  cuMemFree(out);
}
