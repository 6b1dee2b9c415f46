/// @file
/// Trials of an answer that is a whole program, with its own main().
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "testing/trial.hpp"

namespace warpwise::testing {

/// How to start the answer.
struct ProgramCall {
  std::vector<std::string> arguments;  ///< Without the program's name.
  std::string input;                   ///< Its standard input.
  std::size_t device_bytes = 0;        ///< Unless 0, all the memory that the simulated card has.
};

/// What one run of the answer did. On a GPU the report is empty.
struct ProgramRun : Trial {
  std::string output;  ///< Its standard output.
  std::string errors;  ///< Its standard error.
};

/// Runs the answer in a process of its own, on the device that the test is using.
///
/// Fails the test at the first of: an error finding, a CUDA call that failed, a crash, endless
/// output, an exit status other than 0. `name` names the case, as for run_trial().
ProgramRun run_program(const std::string& name, const ProgramCall& call);

/// Fails if the program left memory allocated when it ended. Skips the test on a GPU.
void expect_no_leaks(const ProgramRun& run);

/// For wrong arguments or input. Fails with `advice` unless the program *reports an error*: it
/// prints a message on standard error, and ends with a status other than 0.
void expect_error_is_reported(const std::string& name, const ProgramCall& call,
                              const std::string& advice);

/// Fails unless the program reports an error on a computer without a GPU, when its first or its
/// last launch is refused, and when its last kernel fails. Skips the test on a GPU.
void expect_cuda_errors_are_reported(const ProgramCall& call);

}  // namespace warpwise::testing
