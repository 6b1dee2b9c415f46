/// @file
/// A project outside the course, built as its author would build it.
#pragma once

#include "runner/system/text.hpp"
#include "sandbox.hpp"

namespace warpwise::runner {

class OwnProject : public Sandbox {
 protected:
  /// Its kernel, on line 2, writes past the buffer if the program has an argument.
  static constexpr const char* kProgram = R"(#include <cstdio>
__global__ void fill(int* out) { out[threadIdx.x] = 40 + threadIdx.x; }
extern "C" int compute(int threads) {
  int *out, value = 0;
  cudaMalloc(&out, 4 * sizeof(int));
  fill<<<1, threads>>>(out);
  cudaMemcpy(&value, out + 2, sizeof value, cudaMemcpyDeviceToHost);
  cudaFree(out);
  return std::printf("%d\n", value);
}
#ifndef LIBRARY
int main(int count, char**) { compute(3 + count); }
#endif
)";

  // nvcc cannot work below the sandbox's root, whose name has an apostrophe.
  OwnProject() { write("fill.cu", kProgram); }

  void write(const std::string& name, const std::string& text) const {
    fs::create_directories((project_ / name).parent_path());
    write_file(project_ / name, text);
  }

  void build(std::vector<std::string> command) const {
    const ProcessResult result = run_process({.arguments = std::move(command), .folder = project_});
    ASSERT_TRUE(result.succeeded()) << result.output << result.errors;
  }

  /// With none of the course's flags.
  void nvcc(std::vector<std::string> flags) const {
    flags.insert(flags.begin(), {toolchain_.value("nvcc"), "-ccbin=" + toolchain_.value("linker")});
    build(std::move(flags));
  }

  ProcessResult in_project(std::vector<std::string> arguments) const {
    Invocation call = command(std::move(arguments));
    call.folder = project_;
    return run_process(call);
  }

  const Recipe toolchain_{own_build_folder(), "toolchain"};
  const fs::path project_ = root_.parent_path() / "mon projet";
};

}  // namespace warpwise::runner
