/// @file
/// Copies and links that nvcc gets in place of a user's files, and the way back to their paths.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "report/records.hpp"
#include "runner/toolchain/program_request.hpp"

namespace warpwise::runner {

/// nvcc hands its arguments to a shell inside double quotes, and splits some of them at commas.
bool is_safe_for_nvcc(const std::string& text);

class StandIns {
 public:
  /// They are made in `folder`, where nvcc runs.
  explicit StandIns(fs::path folder) : folder_(std::move(folder)) {}

  /// `original` if nvcc can take its name, or else a link to it.
  fs::path for_folder(const fs::path& original);

  /// Writes `text` to a file in place of `source`, and returns the file's name.
  std::string for_source(const Source& source, const std::string& text);

  /// Replaces the paths that nvcc saw by the user's own.
  void restore_paths(std::vector<report::Location>& locations) const;
  void restore_paths(report::Record& record) const;

 private:
  void restore_path(report::Location& location) const;

  fs::path folder_;
  std::vector<std::pair<fs::path, fs::path>> originals_;  ///< Each stand-in, and what it is for.
};

}  // namespace warpwise::runner
