/// @file
/// Collects the files of one student that could be exercises. Nothing else is read.
#pragma once

#include <string>
#include <vector>

#include "grader/confinement/confinement.hpp"

namespace warpwise::grader {

struct HandedFile {
  std::string shown;    ///< Its path for messages, through any archives.
  fs::path path;        ///< Below the student's own folder or archive, whose name says nothing.
  std::string text;     ///< From plain_source().
  std::string problem;  ///< Why there is no text; it completes a sentence that begins with `shown`.
  bool alone = false;   ///< It was handed in without a folder, and is named after the student.
  std::string number;   ///< From number_answered().
  std::string entry;    ///< The name of the entry that it came in.
};

struct Submission {
  std::vector<std::string> entries;  ///< Their names.
  std::vector<HandedFile> files;
  std::vector<std::string> others;    ///< A few of the files that were left aside.
  std::vector<std::string> problems;  ///< Sentences on what could not be opened.
};

/// `entries` are folders, archives or single files. Links below them are never followed.
Submission read_submission(const Course& course, const Confinement& confinement,
                           const std::vector<fs::path>& entries);

}  // namespace warpwise::grader
