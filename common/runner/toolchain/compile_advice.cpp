#include "runner/toolchain/compile_advice.hpp"

#include <array>

#include "runner/system/text.hpp"

namespace warpwise::runner {
namespace {

struct CompileAdvice {
  const char* symptom;
  const char* cure;
};

constexpr std::array kCompileAdvice = std::to_array<CompileAdvice>({
    {"calling a __host__ function",
     "Code on the device can call only functions that are marked __device__. That goes for an "
     "operator() that you hand to a library, too."},
    {"calling a constexpr __host__ function(\"operator()\")",
     "A lambda in host code is a host function. Write a struct whose operator() is marked "
     "__host__ __device__."},
    {"calling a constexpr __host__ function",
     "Code on the device can call only functions that are marked __device__, and those of std:: "
     "are not. Write min and max without std::. Much else has a twin in cuda::std::."},
    {"annotation on lambda is not",
     "Write a struct whose operator() is marked __host__ "
     "__device__."},
    {"cublas_v2.h: No such file",
     "This toolkit lacks cuBLAS, whose headers the simulator needs too. They are in the package "
     "libcublas-dev, from conda-forge or from NVIDIA."},
    {"curand.h: No such file",
     "This toolkit lacks cuRAND, whose headers the simulator needs too. They are in the package "
     "libcurand-dev, from conda-forge or from NVIDIA."},
    {R"("void" is incompatible with parameter of type "cudaError_t")",
     "A launch returns nothing, so it cannot go inside CUDA_CHECK. Launch first, then write "
     "CUDA_CHECK(cudaGetLastError());"},
});

}  // namespace

std::string with_compile_advice(std::string message) {
  // A learner cannot add the flags that nvcc recommends.
  if (const std::size_t at = message.find(" The experimental flag"); at != std::string::npos) {
    message.erase(at);
  }
  message = replace_all(message, "requires --extended-lambda nvcc flag",
                        "is not available in the exercises");
  for (const auto& [symptom, cure] : kCompileAdvice) {
    if (contains(message, symptom)) return message + '\n' + cure;
  }
  return message;
}

report::Finding with_program_advice(report::Finding failure) {
  if (failure.message == "Nothing defines main.") {
    failure.message =
        "Your file has no main().\nThe answer to this problem is a whole program, so it needs a "
        "function int main(), outside any namespace.";
  } else if (failure.message.ends_with("is defined twice in device code.")) {
    failure.message +=
        "\nAnother file of the program defines it. Include that file's header, and not the .cu "
        "file.";
  } else if (failure.message.starts_with("support/")) {
    failure.message +=
        "\nThis program must build with plain nvcc, so it cannot use the course's support/ "
        "headers. Write what you need of them yourself.";
  }
  return failure;
}

report::Finding with_build_advice(report::Finding failure) {
  if (failure.message.starts_with("main is defined")) {
    failure.message += "\nThe tests and the demo bring their own main(), so remove yours.";
  } else if (failure.message.starts_with("Nothing defines") ||
             failure.message.ends_with("is defined twice.")) {
    failure.message += "\nKeep each function's name and parameters as exercise.hpp declares them.";
  }
  return failure;
}

}  // namespace warpwise::runner
