/// @file
/// The checkout: its lessons and its folders.
#pragma once

#include <string>
#include <vector>

#include "runner/catalog/lesson.hpp"

namespace warpwise::runner {

class Course {
 public:
  /// `root` holds lessons/; `source` is the checkout that `build` was configured from.
  /// locate_course() makes the one that a command works on.
  Course(const fs::path& root, fs::path source, fs::path build);

  /// This course with an instructor's private lessons and tests laid over it; itself if `folder`
  /// is empty. The result has a build() and a state() of its own, so this course never sees them.
  /// Unless it is only `for_reading`, that build is made ready. Throws CommandError.
  Course with_private(const fs::path& folder, bool for_reading = false) const;

  /// Absolute, or empty.
  const fs::path& private_folder() const { return private_folder_; }

  const fs::path& root() const { return root_; }
  const fs::path& source() const { return source_; }
  const fs::path& build() const { return build_; }

  /// Where progress and kept copies live.
  const fs::path& state() const { return state_; }

  /// In order, without the practice problems.
  const std::vector<Lesson>& lessons() const { return lessons_; }

  /// Each lesson, followed by its practice problems.
  const std::vector<Lesson>& exercises() const { return exercises_; }

  /// The lesson called `7`, `07`, `coalescing` or `07_coalescing`, or that a path leads into.
  /// A practice problem is called `7b` and so on. Throws CommandError with the nearest names.
  const Lesson& find(const std::string& name) const;

  /// The lessons and practice problems that the values of `--lessons` name, in order; all lessons
  /// if `lists` is empty. `with_practice` adds the problems of those lessons. Throws CommandError.
  std::vector<Lesson> select(const std::vector<std::string>& lists,
                             bool with_practice = false) const;

  /// `path` from the course's root if it lies inside, else absolute. For JSON.
  std::string from_root(const fs::path& path) const;

 private:
  void find_exercises();

  fs::path root_;
  fs::path source_;
  fs::path build_;
  fs::path state_;
  fs::path private_folder_;
  std::vector<Lesson> lessons_;
  std::vector<Lesson> exercises_;
};

/// The shorter of the absolute path and the one from the current folder. For the screen.
std::string shown_path(const fs::path& path);

}  // namespace warpwise::runner
