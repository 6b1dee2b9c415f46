/// @file
/// The folder in which a grading keeps its seed and every finished attempt, so that it can resume.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "grader/scoring/attempt.hpp"

namespace warpwise::grader {

/// From 1 to 2^32, which JSON and spreadsheets hold exactly.
std::int64_t draw_seed();

/// Changes with the tests, the simulator, the compiler, the seed and the limits.
std::string fingerprint_of(const Conditions& conditions);

class RecordBook {
 public:
  /// Makes the folder, and waits until no other grading uses it.
  explicit RecordBook(fs::path folder);

  const fs::path& folder() const { return folder_; }

  /// `wanted` unless that is 0; else the recorded seed, unless there is none or it is to be
  /// `fresh`. Records the choice. Throws CommandError if the record cannot be understood.
  std::int64_t choose_seed(std::int64_t wanted, bool fresh) const;

  /// Where the attempt of exactly this answer is kept, or will be. Keeps a copy of the answer.
  fs::path place_for(const std::string& fingerprint, const std::string& answer) const;

  /// Replaces a file that people read. If it held something else, a copy goes to kept/ first.
  /// Returns the path of that copy, or an empty one.
  fs::path publish(const fs::path& file, const std::string& text) const;

 private:
  fs::path folder_;
  Descriptor lock_;
};

/// Nothing if the file is missing, damaged or of another version.
std::optional<Attempt> load_attempt(const fs::path& place);

void save_attempt(const fs::path& place, const Attempt& attempt);

}  // namespace warpwise::grader
