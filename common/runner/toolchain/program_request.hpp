/// @file
/// Which of a user's files to build, and how.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "runner/system/process.hpp"
#include "runner/toolchain/build_limits.hpp"

namespace warpwise::runner {

struct Source {
  fs::path path;  ///< Absolute.
  /// Compiled as CUDA in place of the file, which its author may be saving again.
  std::optional<std::string> text;
};

struct ProgramRequest {
  std::string recipe;  ///< `07_coalescing_checks`, `07_coalescing_demo` or `any_program`.
  std::string what;    ///< The recipe's parts, as the line of progress calls them.
  std::vector<Source> sources;
  std::vector<fs::path> include_folders;  ///< Absolute.
  std::vector<std::string> defines;       ///< `NAME` or `NAME=value`.
  /// Of the PTX. common/launcher/gpu.sh chooses the default.
  int architecture = WARPWISE_PTX_ARCHITECTURE;
  std::string architecture_suffix;   ///< The `a` of `compute_90a`.
  bool device_debug = false;         ///< nvcc's -G.
  bool describes_variables = false;  ///< The simulator learns the sizes of local host arrays.
  bool openmp = false;
  bool machine_code = false;              ///< For this machine's GPUs as well.
  bool is_relocatable = false;            ///< nvcc's -rdc=true.
  bool ptx_is_assembled = false;          ///< ptxas runs too, for the sake of what it says.
  std::vector<std::string> nvcc_flags;    ///< A user's, each as `--name` or `--name=value`.
  std::vector<fs::path> objects;          ///< A user's object files and libraries. Absolute.
  std::vector<fs::path> library_folders;  ///< Where the program finds shared libraries. Absolute.
  /// The one source is an answer: it cannot use the tests' code, nor replace anything they use.
  bool is_under_test = false;
  std::size_t compiler_memory_bytes = kAnswerMemoryBytes;

  /// For untrusted code: starts the compiler and the linker in place of run_process().
  std::function<ProcessResult(Invocation)> run_tool;
  bool parts_are_built = false;
};

}  // namespace warpwise::runner
