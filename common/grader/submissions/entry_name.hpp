/// @file
/// What the name of a file or folder says about it, above all in a learning platform's download.
#pragma once

#include <optional>
#include <string>

#include "grader/runner_names.hpp"

namespace warpwise::grader {

/// Ends the name of a RecordBook's folder, which is therefore never taken for a student's.
inline constexpr const char* kRecordBookExtension = ".grading";

enum class Platform { none, canvas, moodle, blackboard };

/// `Canvas`. Empty for Platform::none.
std::string name_of(Platform platform);

struct EntryName {
  Platform platform = Platform::none;
  /// The student's name. Blackboard's is the assignment's title, `_` and the username.
  std::string owner;
  std::string id;       ///< Canvas's user, Moodle's participant. Empty if anonymous.
  std::string attempt;  ///< Canvas's number of the file, or Blackboard's time. Later is greater.
  std::string file;     ///< The name that the student gave the file, if any.
  bool late = false;
};

/// Nothing unless a platform has made the name.
std::optional<EntryName> parse_entry_name(const std::string& name);

/// Whether the names show that `later` was handed in after `earlier`, and in its place.
bool replaces(const EntryName& later, const EntryName& earlier);

/// Hidden files, and what archivers and operating systems add.
bool is_litter(const std::string& name);

/// Whether the name ends as a CUDA file's does, perhaps with what an editor has added.
bool is_cuda_name(const std::string& name);

}  // namespace warpwise::grader
