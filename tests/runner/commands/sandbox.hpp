/// @file
/// Runs the real course command on a scratch copy of two lessons, never on the learner's files.
#pragma once

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "expect_text.hpp"
#include "runner/catalog/course.hpp"
#include "runner/system/process.hpp"
#include "runner/toolchain/recipe.hpp"

namespace warpwise::runner {

inline fs::path runner_program() { return own_build_folder() / "bin" / "course"; }

inline constexpr const char* kWhyNoSite =
    "The site builder needs cmark-gfm. ./course docs provides it, or names the package.";

class Sandbox : public ::testing::Test {
 protected:
  /// Copies lessons 03 and 04 with their starters, to a path with spaces and accents.
  Sandbox();

  /// Copies the course's own lesson or practice problem of this name, with its starter.
  void copy_from_course(const Lesson& lesson) const;

  /// Runs in the copy's root unless its folder is changed.
  Invocation command(std::vector<std::string> arguments) const;
  ProcessResult course(std::vector<std::string> arguments) const;

  /// Writes a file below the root, and returns its path.
  fs::path put(const fs::path& name, const std::string& text) const;

  nlohmann::json read_json(const fs::path& name) const;

  /// An answer to lesson 03 that runs `statement`, on its line 3, and then adds correctly.
  /// `declarations` are on line 1.
  std::string answer_with(const std::string& statement, const std::string& declarations = "") const;

  ScratchFolder scratch_;
  fs::path root_;
  Lesson add_;
  Lesson multiply_;
};

}  // namespace warpwise::runner
