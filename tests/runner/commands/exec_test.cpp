#include "own_project.hpp"

namespace warpwise::runner {
namespace {

using Exec = OwnProject;

TEST_F(Exec, FindsAMistakeThatAScriptHidesAndReportsItOnce) {
  nvcc({"fill.cu", "-o", "fill"});
  const ProcessResult right = in_project({"exec", "--", "./fill"});
  EXPECT_EQ(right.exit_status, 0) << right.errors;
  EXPECT_EQ(right.output, "42\n");
  EXPECT_EQ(in_project({"exec", "--", "sh", "-c", "./fill; exit 7"}).exit_status, 7);

  write("tests.sh",
        "exec 3>&- >/dev/null 2>&1\ncd /\nfor i in 1 2 3; do \"$OLDPWD/fill\" x & done\nwait\n");
  const ProcessResult wrong = in_project({"exec", "--json", "report.json", "--", "sh", "tests.sh"});
  EXPECT_EQ(wrong.exit_status, 1);
  EXPECT_TRUE(says(wrong.errors, "In kernel `fill`, thread 4"));
  EXPECT_TRUE(says(wrong.errors, "compile it with -lineinfo"));
  const nlohmann::json report = read_json(project_ / "report.json");
  EXPECT_EQ(report["findings"].size(), 1);
  EXPECT_EQ(report["launches"].size(), 3);
}

TEST_F(Exec, RunsKernelsInLibrariesThatAreLinkedOrLoadedLater) {
  nvcc({"-DLIBRARY", "-lineinfo", "--compress-mode=speed", "-shared", "-Xcompiler=-fPIC", "fill.cu",
        "-o", "libfill.so"});
  write("linked.cpp", "extern \"C\" int compute(int);\nint main() { compute(5); }\n");
  write("loaded.cpp", R"(#include <dlfcn.h>
#include <thread>
int main() {
  auto compute = reinterpret_cast<int (*)(int)>(dlsym(dlopen("./libfill.so", RTLD_NOW), "compute"));
  std::thread other(compute, 4);
  compute(5);
  other.join();
})");
  build({toolchain_.value("linker"), "linked.cpp", "./libfill.so", "-o", "linked"});
  build({toolchain_.value("linker"), "loaded.cpp", "-pthread", "-ldl", "-o", "loaded"});
  for (const char* program : {"./linked", "./loaded"}) {
    const ProcessResult result = in_project({"exec", "--", program});
    EXPECT_EQ(result.exit_status, 1) << program;
    EXPECT_TRUE(says(result.errors, "fill.cu:2"));
    EXPECT_FALSE(says(result.errors, "-lineinfo"));
  }
}

TEST_F(Exec, DoesNotDisturbThreadsForksOrAnotherAllocator) {
  nvcc({"-DLIBRARY", "-shared", "-Xcompiler=-fPIC", "fill.cu", "-o", "libfill.so"});
  write("busy.cpp", R"(#include <sys/wait.h>
#include <unistd.h>
#include <chrono>
#include <string>
#include <thread>
extern "C" int compute(int);
#ifdef OWN_ALLOCATOR
#include <atomic>
#include <cstring>
alignas(16) static char arena[1 << 30];
static std::atomic<size_t> used;
extern "C" {
void* malloc(size_t n) noexcept { return arena + used.fetch_add((n + 16) / 16 * 16); }
void* calloc(size_t n, size_t each) noexcept { return malloc(n * each); }
void* realloc(void* p, size_t n) noexcept { return p ? memmove(malloc(n), p, n) : malloc(n); }
void free(void*) noexcept {}
}
#endif
int main() {
  std::thread other([] {
    for (int i = 0; i < 200000; ++i) std::string(100, 'x'), std::chrono::steady_clock::now();
  });
  compute(4);
  for (int i = 0; i < 20; ++i) {
    if (fork() == 0) _exit(std::string(5000, 'x').empty());
    wait(nullptr);
  }
  other.join();
})");
  std::vector<std::string> flags = {"-O0", "-DOWN_ALLOCATOR"};
  const ProcessResult sanitizer =
      run_process({.arguments = {toolchain_.value("linker"), "-print-file-name=libasan.so"}});
  if (sanitizer.output.starts_with('/')) flags.emplace_back("-fsanitize=address");
  for (const std::string& flag : flags) {
    build({toolchain_.value("linker"), flag, "busy.cpp", "./libfill.so", "-pthread", "-o", "busy"});
    const ProcessResult result = in_project({"exec", "--", "./busy"});
    EXPECT_EQ(result.exit_status, 0) << flag << result.errors;
    EXPECT_EQ(result.output, "42\n") << flag;
  }
}

TEST_F(Exec, RunsTheCMakeProjectOfPracticeProblem22aUnderCTest) {
  const Lesson problem{"22a_two_files", toolchain_.value("source"), {}, "22_ptx_and_cubin"};
  write("exercise.cu", read_file(problem.solution()));
  for (const char* name : {"sensor.cu", "sensor.cuh"})
    write(name, read_file(problem.file("lessons", name)));
  write("CMakeLists.txt", read_file(problem.file("solutions", "CMakeLists.txt")) +
                              "enable_testing()\nadd_test(example sh -c \"echo 2 2 -10 20.5 60 | "
                              "./convert | xargs\")\n");
  const fs::path ctest = toolchain_.value("ctest"), cmake = ctest.parent_path() / "cmake";
  const std::string host = toolchain_.value("linker");
  build({cmake, "-B", "build", "-DCMAKE_CUDA_COMPILER=" + toolchain_.value("nvcc"),
         "-DCMAKE_CXX_COMPILER=" + host, "-DCMAKE_CUDA_HOST_COMPILER=" + host});
  build({cmake, "--build", "build"});
  const ProcessResult result =
      in_project({"exec", "--json", "report.json", "--", ctest, "--test-dir", "build", "-V"});
  EXPECT_EQ(result.exit_status, 0) << result.errors;
  EXPECT_TRUE(says(result.output, "31 90 1"));
  EXPECT_EQ(read_json(project_ / "report.json")["launches"][0]["kernel"], "convert");
}

TEST_F(Exec, LoadsAStandInEvenIfTheProgramNamesTheRealLibrarysFolder) {
  write("real.cpp", "extern \"C\" int cublasCreate_v2(void**) { return 42; }\n");
  write("main.cpp",
        "extern \"C\" int cublasCreate_v2(void**);\nint main() { void* handle; return "
        "cublasCreate_v2(&handle); }\n");
  ASSERT_EQ(in_project({"exec", "--", "true"}).exit_status, 0);  // This builds the stand-ins.
  const std::string name = fs::read_symlink(own_build_folder() / "lib/stand_ins/libcublas.so");
  build({toolchain_.value("linker"), "-shared", "-fPIC", "real.cpp", "-Wl,-soname," + name, "-o",
         name});
  build({toolchain_.value("linker"), "main.cpp", name, "-Wl,--disable-new-dtags,-rpath,$ORIGIN",
         "-o", "main"});
  EXPECT_EQ(run_process({.arguments = {project_ / "main"}}).exit_status, 42);
  EXPECT_EQ(in_project({"exec", "--", "./main"}).exit_status, 0);
}

TEST_F(Exec, NamesTheFlagThatAddsPtx) {
  nvcc({"-gencode=arch=compute_90,code=sm_90", "fill.cu", "-o", "fill"});
  const ProcessResult result = in_project({"exec", "--", "./fill"});
  EXPECT_EQ(result.exit_status, 3);
  EXPECT_TRUE(says(result.errors, "machine code but no PTX. Give nvcc -arch=sm_75"));
}

TEST_F(Exec, StopsEverythingThatTheCommandStartedWhenTimeIsUp) {
  const ProcessResult result = in_project({"exec", "--timeout", "1", "--", "sh", "-c",
                                           "trap '' ALRM; sleep 600 & echo $!; trap - ALRM; wait"});
  EXPECT_EQ(result.exit_status, 1);
  EXPECT_TRUE(says(result.errors, "stopped after 1 seconds"));
  // It has gone, or nothing is left of it but its exit status.
  EXPECT_EQ(try_read_file("/proc/" + trim(result.output) + "/cmdline").value_or(""), "");
}

TEST_F(Exec, GivesTheCommandItsCallersVariablesAndNotTheToolchains) {
  write("own/env", "#!/bin/sh\necho \"$CXX,$LDFLAGS\" | cat\n");
  fs::permissions(project_ / "own/env", fs::perms::owner_all);
  Invocation call = command({"exec", "--", "env"});
  call.environment.set("CXX", "conda-c++");
  call.environment.set("LDFLAGS", "-Lconda");
  call.environment.set("WARPWISE_CALLERS_CXX", "clang++");
  call.environment.set("WARPWISE_CALLERS_PATH", project_ / "own");
  EXPECT_EQ(run_process(call).output, "clang++,\n");
}

TEST_F(Exec, RefusesWhatItCannotRun) {
  write("my_script", "#!/bin/sh\n");
  write("notes", "");
  fs::permissions(project_ / "my_script", fs::perms::owner_all);
  const std::pair<std::vector<std::string>, const char*> cases[] = {
      {{"exec"}, "write -- and then the command"},
      {{"exec", "./my_script"}, "write -- and then the command"},
      {{"exec", "--", "./absent"}, "there is no such program"},
      {{"exec", "--", "my_script"}, "is written ./my_script"},
      {{"exec", "--", "./notes"}, "it is not executable"},
      {{"exec", "--", "fill.cu"}, "./course sim compiles one"},
      {{"exec", "--device", "gpu", "--", "./my_script"}, "only simulates"}};
  for (const auto& [arguments, phrase] : cases) {
    const ProcessResult result = in_project(arguments);
    EXPECT_EQ(result.exit_status, 2) << phrase;
    EXPECT_TRUE(says(result.errors, phrase));
  }
  EXPECT_TRUE(says(in_project({"exec", "--", "./my_script"}).errors, "no kernel or copy ran"));
}

}  // namespace
}  // namespace warpwise::runner
