/// @file
/// Builds the simulator's stand-ins for NVIDIA's libraries. That of cuBLAS needs Eigen for its
/// products, which is installed when it is first wanted.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "report/report.hpp"
#include "runner/catalog/course.hpp"
#include "runner/toolchain/targets.hpp"

namespace warpwise::runner {

/// Starts to build what the recipe's programs are made of. If they use cuBLAS and it or Eigen
/// cannot be had, says what to install and throws CommandError.
std::unique_ptr<TargetBuild> build_parts(const Course& course, const std::string& recipe,
                                         const std::string& what);

/// Installs Eigen for a program that is known to use cuBLAS, or says how and throws CommandError.
void provide_for_cublas(const Course& course);

/// The same for a command that may use it. It is tried once in a build, and fails silently.
void try_to_provide_for_cublas(const Course& course);

/// Like provide_for_cublas(), if one of the findings says that a product needed Eigen.
void provide_if_it_was_missed(const Course& course, const std::vector<report::Finding>& findings);

}  // namespace warpwise::runner
