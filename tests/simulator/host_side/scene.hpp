/// @file
/// Runs some host code on a fresh device, and compares its findings with those that are expected.
#pragma once

#include <source_location>

#include "kernels.hpp"
#include "testing/lesson.hpp"

namespace warpwise::testing {

constexpr cudaMemcpyKind kUp = cudaMemcpyHostToDevice, kDown = cudaMemcpyDeviceToHost,
                         kAcross = cudaMemcpyDeviceToDevice;

/// Two zeroed buffers, and three streams of which the first two are non-blocking.
struct Scene {
  static constexpr std::size_t kCount = 1 << 16, kBytes = kCount * sizeof(int);

  Scene() {
    use_profile("h100");
    for (int** buffer : {&data, &spare}) {
      cudaMalloc(buffer, kBytes);
      cudaMemset(*buffer, 0, kBytes);
    }
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
    cudaStreamCreate(&blocking);
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
  }

  /// The graph of what `issue` puts into `stream`.
  cudaGraphExec_t capture(const std::function<void()>& issue) const {
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t executable = nullptr;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    issue();
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&executable, graph);
    return executable;
  }

  void run(cudaGraphExec_t executable) const {
    cudaGraphLaunch(executable, stream);
    cudaStreamSynchronize(stream);
  }

  int *data = nullptr, *spare = nullptr;
  cudaStream_t stream = nullptr, other = nullptr, blocking = nullptr;
  cudaEvent_t start = nullptr, stop = nullptr;
};

using HostCode = std::function<void(const Scene&)>;

/// In the form "warning: stream-race: MESSAGE".
inline std::vector<std::string> findings_of(const HostCode& code) {
  const Scene scene;
  const auto whole_program = [&] {
    code(scene);
    cudaFree(scene.spare);
  };
  std::vector<std::string> found;
  for (const report::Finding& finding :
       run_trial("host code", whole_program, {.cuda_error = true, .any_damage = true}).findings) {
    found.push_back(fmt::format("{}: {}: {}",
                                finding.severity == report::Severity::error ? "error" : "warning",
                                finding.kind, finding.message));
    EXPECT_FALSE(finding.locations.empty()) << found.back();
  }
  return found;
}

inline void expect_silence(const HostCode& code,
                           std::source_location test = std::source_location::current()) {
  EXPECT_EQ(findings_of(code), std::vector<std::string>{}) << "at line " << test.line();
}

/// The code must have one finding, which has all the texts.
inline void expect_one(const std::vector<std::string>& texts, const HostCode& code,
                       std::source_location test = std::source_location::current()) {
  const std::vector<std::string> found = findings_of(code);
  ASSERT_EQ(found.size(), 1U) << "at line " << test.line() << ::testing::PrintToString(found);
  for (const std::string& text : texts) {
    EXPECT_NE(found[0].find(text), std::string::npos)
        << "at line " << test.line() << ", " << text << "\n is not in:\n"
        << found[0];
  }
}

}  // namespace warpwise::testing
