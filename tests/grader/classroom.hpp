/// @file
/// A scratch folder for submissions, with spaces and accents in its name.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <string>
#include <vector>

#include "expect_text.hpp"
#include "grader/confinement/confinement.hpp"
#include "runner/system/environment.hpp"
#include "runner/system/error.hpp"
#include "runner/toolchain/locate.hpp"
#include "runner/toolchain/recipe.hpp"

namespace warpwise::grader {

class Classroom : public ::testing::Test {
 protected:
  ~Classroom() override { setenv("PATH", original_path_.c_str(), 1); }

  fs::path put(const fs::path& name, const std::string& text) const {
    fs::path path = root_ / name;
    fs::create_directories(path.parent_path());
    write_file(path, text);
    return path;
  }

  /// Zips the `members` of a folder that is then removed.
  fs::path zip(const fs::path& name, const std::vector<std::string>& members,
               const char* format = "--format=zip") const {
    fs::path archive = put(name, "");
    Invocation tar{.arguments = {cmake_, "-E", "tar", "cf", archive, format, "--"},
                   .folder = root_ / "loose"};
    tar.arguments.insert(tar.arguments.end(), members.begin(), members.end());
    tar.environment.set("LC_ALL", "C.UTF-8");
    EXPECT_TRUE(run_process(tar).succeeded());
    fs::remove_all(tar.folder);
    return archive;
  }

  /// Makes lesson 03 the practice problem 03x of the private folder `private`, and returns that.
  fs::path add_private_problem() const {
    const Lesson problem{"03x_sum", root_ / "private", "", add_.name};
    for (const auto part : {&Lesson::page, &Lesson::contract, &Lesson::solution}) {
      put((problem.*part)(), read_file((add_.*part)()));
    }
    put(problem.exercise(), read_file(add_.starter()));
    for (const auto& [part, name] : {std::pair{"lessons", "hints.md"},
                                     {"lessons", "demo.cpp"},
                                     {"tests/lessons", "test.cpp"}}) {
      put(problem.file(part, name), read_file(add_.file(part, name)));
    }
    return problem.root;
  }

  /// The message of the CommandError that `action` throws, or empty.
  template <typename Action>
  static std::string refusal_of(const Action& action) {
    try {
      action();
    } catch (const CommandError& error) {
      return error.what();
    }
    return "";
  }

  /// From now on, for this process and its children.
  void break_bubblewrap(const std::string& says = "no namespaces") const {
    const fs::path stand_in = put("tools/bwrap", "#!/bin/sh\necho '" + says + "' >&2\nexit 1\n");
    fs::permissions(stand_in, fs::perms::owner_all);
    setenv("PATH", (stand_in.parent_path().string() + ':' + original_path_).c_str(), 1);
  }

  std::string original_path_ = variable("PATH");
  std::string cmake_ = Recipe(own_build_folder(), "grader").value("cmake");
  ScratchFolder scratch_{fs::temp_directory_path() / "warpwise-tests"};
  fs::path root_ = fs::canonical(scratch_.path()) / "cours d'été";
  Course course_ = locate_course();
  Lesson add_ = course_.find("03");
};

}  // namespace warpwise::grader
