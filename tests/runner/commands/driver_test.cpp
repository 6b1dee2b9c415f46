// What reaches the simulator through libcuda.so.1.
#include "own_project.hpp"

namespace warpwise::runner {
namespace {

class Driver : public OwnProject {
 protected:
  struct Outcome {
    ProcessResult process;
    nlohmann::json findings;
  };

  Outcome exec(std::vector<std::string> words) const {
    words.insert(words.begin(), {"exec", "--json", "report.json", "--"});
    ProcessResult process = in_project(std::move(words));
    return {std::move(process), read_json(project_ / "report.json")["findings"]};
  }

  void expect_unsupported(std::vector<std::string> words, const std::string& phrase) const {
    const Outcome outcome = exec(std::move(words));
    EXPECT_EQ(outcome.process.exit_status, 3);
    ASSERT_EQ(outcome.findings.size(), 1) << outcome.process.errors;
    EXPECT_TRUE(says(outcome.findings[0]["message"].get<std::string>(), phrase));
  }

  // Opens the library argv[1], and calls its function argv[2] if there is one.
  void build_opener() const {
    write("opener.cpp", R"(#include <dlfcn.h>
int main(int count, char** words) {
  void* library = dlopen(words[1], RTLD_NOW);
  if (count > 2) reinterpret_cast<int (*)(int)>(dlsym(library, words[2]))(4);
  return library ? 0 : 9;
})");
    build({toolchain_.value("linker"), "opener.cpp", "-ldl", "-o", "opener"});
  }
};

TEST_F(Driver, NamesAFunctionThatItLacks) {
  build_opener();
  EXPECT_EQ(exec({"./opener", "libcuda.so.1", "cuProfilerStop"}).findings[0]["kind"], "api-error");
  expect_unsupported({"./opener", "libcuda.so.1", "cuGreenCtxDestroy"},
                     "not implement cuGreenCtxDestroy.");
}

TEST_F(Driver, NamesTheFileWhoseRuntimeCannotBeReplaced) {
  write("user.cpp", R"(#include <cuda_runtime_api.h>
extern "C" int compute(int) { return cudaFree(nullptr) + cudaDeviceSynchronize(); }
int main() { compute(0); })");
  nvcc({"-c", "-Xcompiler=-fPIC", "user.cpp"});
  nvcc({"user.o", "-Xlinker=-s", "-o", "bare"});
  expect_unsupported({"./bare"}, "in `bare` needs");
  expect_unsupported({"./bare"}, "Do not strip it (-s, strip), or link it with -cudart shared");
  nvcc({"user.o", "-Xlinker=-s", "-cudart=shared", "-o", "cured"});
  EXPECT_EQ(exec({"./cured"}).process.exit_status, 0);

  build_opener();
  nvcc({"user.o", "-Xlinker=-s", "-shared", "-o", "libown.so"});
  expect_unsupported({"./opener", "./libown.so", "compute"}, "in `libown.so` needs");
  // NVIDIA's libraries are built in the same way. This one has no stand-in.
  fs::copy_file(project_ / "libown.so", project_ / "libnvjpeg.so.13");
  expect_unsupported({"./opener", "./libnvjpeg.so.13", "compute"}, "nvJPEG (libnvjpeg.so.13)");
  EXPECT_EQ(exec({"./opener", "./libnvjpeg.so.13"}).process.exit_status, 0);
}

TEST_F(Driver, RunsWhatNvrtcCompiles) {
  write("header.cpp", "#include <nvrtc.h>\n");
  const Invocation look{.arguments = {toolchain_.value("nvcc"),
                                      "-ccbin=" + toolchain_.value("linker"), "-E", "header.cpp"},
                        .folder = project_};
  if (!run_process(look).succeeded()) GTEST_SKIP() << "this toolkit has no NVRTC";
  write("jit.cpp", R"cpp(#include <cuda.h>
#include <nvrtc.h>
#include <cstdio>
#include <string>
                         int main(int, char** words) {
                           const std::string mode = words[1];
                           nvrtcProgram program;
                           nvrtcCreateProgram(&program,
                                              "extern \"C\" __global__ void fill(int* out) {\n"
                                              "  out[threadIdx.x] = 40 + threadIdx.x;\n}",
                                              "kernel.cu", 0, nullptr, nullptr);
                           const char* options[] = {mode == "cubin" ? "-arch=sm_90" : "-arch=compute_90", "-lineinfo"};
                           nvrtcCompileProgram(program, 2, options);
                           static char code[1 << 20];
                           (mode == "cubin" ? nvrtcGetCUBIN : nvrtcGetPTX)(program, code);
                           cuInit(0);
                           CUcontext context;
                           cuDevicePrimaryCtxRetain(&context, 0);
                           cuCtxSetCurrent(context);
                           CUmodule module;
                           if (cuModuleLoadData(&module, code) != CUDA_SUCCESS) return 1;
                           CUfunction fill;
                           cuModuleGetFunction(&fill, module, "fill");
                           CUdeviceptr out;
                           cuMemAlloc(&out, 4 * sizeof(int));
                           void* arguments[] = {&out};
                           cuLaunchKernel(fill, 1, 1, 1, mode == "overrun" ? 5 : 4, 1, 1, 0, nullptr, arguments, nullptr);
                           int values[4];
                           cuMemcpyDtoH(values, out, sizeof values);
                           std::printf("%d\n", values[2]);
                           if (mode != "leak") cuDevicePrimaryCtxRelease(0);
                         })cpp");
  nvcc({"jit.cpp", "-lcuda", "-lnvrtc", "-o", "jit"});
  const Outcome right = exec({"./jit", "right"});
  EXPECT_EQ(right.process.output, "42\n");
  EXPECT_EQ(right.findings.size(), 0) << right.process.errors;
  const Outcome overrun = exec({"./jit", "overrun"});
  EXPECT_EQ(overrun.process.exit_status, 1);
  EXPECT_TRUE(says(overrun.process.errors, "kernel.cu:2"));
  const std::string leaks = exec({"./jit", "leak"}).findings.dump();
  EXPECT_TRUE(says(leaks, "Call cuModuleUnload"));
  EXPECT_TRUE(says(leaks, "Call cuMemFree"));
  EXPECT_EQ(exec({"./jit", "cubin"}).process.output, "42\n");
  EXPECT_EQ(in_project({"sim", "jit.cpp", "-lcuda", "-lnvrtc", "--", "cubin"}).output, "42\n");
}

}  // namespace
}  // namespace warpwise::runner
