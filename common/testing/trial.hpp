/// @file
/// Calls the learner's answer once, and judges everything about the call but its values.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "report/report.hpp"

namespace warpwise::testing {

/// What a trial provokes on purpose.
struct Allowed {
  std::vector<std::string> findings;  ///< Kinds that do not fail the test.
  bool cuda_error = false;            ///< Whether a CUDA error, thrown or not, is acceptable.
  bool any_damage = false;  ///< Whether to ignore all findings, and what happened to the arrays.
};

/// What one call of the answer did. On a GPU the report is empty.
struct Trial : report::Report {
  std::optional<cudaError_t> thrown;    ///< The code of an allowed CudaError.
  cudaError_t unnoticed = cudaSuccess;  ///< An allowed error that the answer left for others.
  std::size_t input_bytes = 0;          ///< The size of all Input arrays at the time.
  std::size_t output_bytes = 0;         ///< The size of all Output arrays at the time.
};

/// Calls `answer`, then waits for the device. That wait is not part of the trial's timeline.
///
/// Fails the test at the first of: an error finding, an exception, a CUDA error that the answer
/// did not notice, a changed guard zone or input. From now on every failure starts with
/// "With `name`:", so name the case: "3 rows and 5 columns".
///
/// Blocks that meet in atomics may depend on their order without a race. So once a test has seen
/// atomics, the simulator starts the last block first in every second trial.
Trial run_trial(const std::string& name, const std::function<void()>& answer,
                const Allowed& allowed = {});

/// Fails with `otherwise` unless the trial had a finding of this kind. Skips the test on a GPU.
void expect_finding(const Trial& trial, const std::string& kind, const std::string& otherwise);

/// For a trial that allowed the finding `uninitialized`. Fails if it has one, and blames a barrier
/// that some threads missed if there is one: the simulator only warns of that, but it is the cause.
void expect_no_gap_in_tiles(const Trial& trial, const std::string& advice);

/// Fails if anything but the test's arrays is still allocated. Skips the test on a GPU.
void expect_no_leaks();

/// Fails unless kernels loaded and stored at least so many bytes, and the result was not copied
/// from the host afterwards. Reads through textures do not count as loads.
///
/// It belongs beside expect_values(), so on a GPU it returns and lets the test go on.
void expect_computed_by_kernels(const Trial& trial, std::size_t loaded, std::size_t stored);

/// The same for an answer that needs all of every Input and writes all of every Output.
void expect_computed_by_kernels(const Trial& trial);

}  // namespace warpwise::testing
