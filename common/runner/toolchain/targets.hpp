/// @file
/// Has CMake build the project's own code.
#pragma once

#include <string>

#include "runner/catalog/course.hpp"
#include "runner/system/child.hpp"

namespace warpwise::runner {

/// Builds `target` unless it is up to date, after any other command's build. Progress goes to
/// standard error as "Building `what`".
class TargetBuild {
 public:
  TargetBuild(const Course& course, const std::string& target, const std::string& what);

  /// Waits for it. Throws CommandError if the build fails.
  void finish();

 private:
  Child child_;
};

inline void build_target(const Course& course, const std::string& target, const std::string& what) {
  TargetBuild(course, target, what).finish();
}

}  // namespace warpwise::runner
