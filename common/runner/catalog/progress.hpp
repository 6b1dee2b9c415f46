/// @file
/// What the learner has passed and which hints they have seen: `.course/progress.json`.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "runner/catalog/course.hpp"

namespace warpwise::runner {

enum class Standing {
  open,
  passed,
  stale,  ///< Passed once, but the exercise or the code of its contract has changed since.
};

/// Trouble with the file is reported on standard error and never ends a command.
class Progress {
 public:
  explicit Progress(const Course& course);

  Standing standing(const Lesson& lesson) const;
  int passed_count() const;  ///< Of the lessons.

  /// The first lesson that has not passed, or null. One that lacks a program comes last.
  const Lesson* first_unfinished() const;

  /// Another practice problem of the same lesson that has not passed, or null.
  const Lesson* next_practice(const Lesson& exercise) const;

  /// The lesson called `name`. For an empty name the first unfinished one, or else the last.
  const Lesson& choose(const std::string& name) const;

  int hints_seen(const Lesson& lesson) const;

  /// `answer` is the text that was judged, which the file may no longer hold.
  void record_verdict(const Lesson& lesson, const std::string& answer, bool passed);
  void record_hints(const Lesson& lesson, int count);
  void forget(const Lesson& lesson);

 private:
  struct Entry {
    std::string passed;  ///< The fingerprint of the answer that passed.
    int hints = 0;
  };

  /// Reads the file, mending it if it is damaged. Call with the lock held.
  void load();
  bool parse(const std::string& text);
  void save() const;

  /// Merges a change with those of commands that run at the same time.
  void update(const Lesson& lesson, const std::function<void(Entry&)>& change);

  fs::path file() const { return course_.state() / "progress.json"; }
  fs::path spare_file() const { return course_.state() / "progress.spare.json"; }

  const Course& course_;
  std::map<std::string, Entry> entries_;
};

}  // namespace warpwise::runner
