#include "runner/toolchain/nvcc_flags.hpp"

#include "own_project.hpp"

namespace warpwise::runner {
namespace {

using NvccFlags = OwnProject;

TEST_F(NvccFlags, ReachTheCompilerAndTheLinker) {
  write("inc/early.h", "#define EARLY 5\n");
  write("lib/seven.cpp", "int seven() { return 7; }\n");
  write("eight.cpp", "int eight() { return 8; }\n");
  build({toolchain_.value("linker"), "-shared", "-fPIC", "lib/seven.cpp", "-o", "lib/libseven.so"});
  build({toolchain_.value("linker"), "-c", "eight.cpp"});
  write("main.cu", R"(#include <cstdio>
int seven(), eight();
template <class F> __global__ void call(F f) { printf("%d %d\n", f(), __CUDA_ARCH_LIST__); }
int main() {
  cudaDeviceProp card;
  cudaGetDeviceProperties(&card, 0);
  std::printf("%s %ld %d\n", card.name, __cplusplus, _OPENMP > 0);
  const int sum = seven() + eight();
  call<<<1, 1>>>([=] __device__ { return sum + EARLY; });
  return cudaDeviceSynchronize();
})");
  const ProcessResult result =
      in_project({"sim", "-O3", "-std=c++17", "main.cu", "-arch", "sm_86", "--extended-lambda",
                  "--use_fast_math", "-lineinfo", "-include", "inc/early.h", "-Xcompiler",
                  "-fopenmp,-Wall", "-Llib", "-lseven", "eight.o", "-o", "main"});
  EXPECT_EQ(result.exit_status, 0) << result.errors;
  EXPECT_TRUE(says(result.output, "3060 (simulated) 201703 1\n20 860\n"));
  EXPECT_TRUE(says(result.errors, "-o has no effect"));
  EXPECT_FALSE(says(result.errors, "warning"));
  EXPECT_FALSE(fs::exists(project_ / "main"));
}

// Both files have a kernel, a variable, a function and a string that nvcc gives the same name.
TEST_F(NvccFlags, LinkDeviceCodeAcrossFiles) {
  const std::string common = R"(#include <cstdio>
template <class T> __device__ __noinline__ T twice(T x) { return x + x; }
static __device__ __noinline__ int own() { return OWN; }
static __global__ void show(int* out);
)";
  write("a.cu", "#define OWN 1\n" + common + R"(extern __device__ int total;
__device__ int other(int* out);
void launch_other();
static __global__ void show(int* out) { printf("a %d %d\n", twice(own()), other(out) + total); }
int main(int count, char**) {
  int* out;
  cudaMalloc(&out, count == 1 ? 8 : 4);
  cudaMemcpyToSymbol(total, &count, sizeof count);
  show<<<1, 1>>>(out);
  launch_other();
  cudaFuncAttributes attributes;
  cudaFuncGetAttributes(&attributes, show);
  cudaFree(out);
  return attributes.numRegs > 0 ? 0 : 9;
})");
  write("b.cu", "#define OWN 20\n" + common + R"(__device__ int total;
__device__ int other(int* out) { return out[1] = twice(own()); }
static __global__ void show(int*) { printf("b %d\n", total); }
void launch_other() { show<<<1, 1>>>(nullptr); })");
  nvcc({"-dc", "-lineinfo", "b.cu"});
  const ProcessResult right = in_project({"sim", "-rdc=true", "a.cu", "b.o"});
  EXPECT_EQ(right.exit_status, 0) << right.errors;
  EXPECT_EQ(right.output, "a 2 41\nb 1\n");

  const ProcessResult wrong = in_project({"sim", "-rdc", "true", "a.cu", "b.cu", "--", "x"});
  EXPECT_TRUE(says(wrong.errors, "b.cu:7"));
  EXPECT_TRUE(says(wrong.errors, "In kernel `show`"));
  EXPECT_TRUE(says(in_project({"sim", "a.cu", "b.cu"}).errors, "compile both with -rdc=true"));
}

TEST_F(NvccFlags, RefusesWhatCannotWorkAndSaysWhy) {
  const std::pair<std::vector<std::string>, const char*> cases[] = {
      {{"-c"}, "./course exec"},
      {{"-dlto"}, "leaves no PTX"},
      {{"-arch=80"}, "such as sm_80"},
      {{"-arch"}, "-arch needs a value"},
      {{"-lineinfo=yes"}, "-lineinfo takes no value"},
      {{"-arch=sm_90", "--device", "t4"}, "t4 cannot run code for sm_90"},
      {{"-std=c++99"}, "'c++99' is not defined"},
      {{"-Xcompiler", "-O2;touch here"}, "shell"},
      {{"-labsent"}, "cannot find -labsent"},
      {{"-Wall"}, "-Wall"}};
  for (auto [arguments, phrase] : cases) {
    arguments.insert(arguments.begin(), {"sim", "fill.cu"});
    const ProcessResult result = in_project(arguments);
    EXPECT_EQ(result.exit_status, 2) << phrase;
    EXPECT_TRUE(says(result.errors, phrase));
  }
}

TEST_F(NvccFlags, ChooseThePtxAndAFittingCard) {
  const struct {
    std::vector<std::string> values;
    std::string card, chosen;
  } cases[] = {{{"sm_75"}, "", "75 t4"},
               {{"compute_80"}, "", "80 h100"},
               {{"sm_90a"}, "", "90a h100"},
               {{"native"}, "", "75 "},
               {{"sm_52"}, "", "75 t4 with a note"},
               {{"sm_120"}, "", "90 h100 with a note"},
               {{"arch=compute_80,code=sm_86"}, "", "80 h100"},
               {{"sm_60", "sm_86", "sm_120"}, "", "86 rtx-3060"},
               {{"sm_75", "sm_90"}, "t4", "75 t4"}};
  for (const auto& [values, card, chosen] : cases) {
    std::vector<NvccFlag> flags;
    flags.reserve(values.size());
    for (const std::string& value : values) flags.push_back({"--generate-code", value});
    ProgramRequest request;
    const FlagEffects effects = apply_nvcc_flags(flags, card, request);
    EXPECT_EQ(std::to_string(request.architecture) + request.architecture_suffix + ' ' +
                  effects.fitting_card + (effects.notes.empty() ? "" : " with a note"),
              chosen);
  }
}

}  // namespace
}  // namespace warpwise::runner
