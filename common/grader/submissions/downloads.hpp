/// @file
/// Finds the students' entries, also inside a learning platform's download.
#pragma once

#include <list>
#include <vector>

#include "grader/confinement/confinement.hpp"

namespace warpwise::grader {

class Downloads {
 public:
  /// `source` is a folder, or an archive of a whole class. Throws CommandError if a download cannot
  /// be unpacked.
  Downloads(const Course& course, const Confinement& confinement, const fs::path& source);

  /// They exist as long as this object does.
  const std::vector<fs::path>& entries() const { return entries_; }

 private:
  void add_folder(const fs::path& folder, bool is_downloaded, int depth);
  bool is_download(const fs::path& entry, bool has_rivals) const;
  fs::path unpacked(const fs::path& archive);

  const Course& course_;
  const Confinement& confinement_;
  std::list<ScratchFolder> folders_;
  std::vector<fs::path> entries_;
};

}  // namespace warpwise::grader
