/// @file
/// Takes chosen files out of a student's archive, by running course-unpack confined.
#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "grader/confinement/confinement.hpp"

namespace warpwise::grader {

/// Its text completes a sentence that begins with the archive's name.
class BadArchive : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The end of `name` if it makes that an archive's name, such as `.ZIP` or `.tar.gz`; else empty.
std::string archive_extension(const std::string& name);

/// Unpacks the `wanted` members into the empty `folder`, or else the archives among the members.
/// Returns the names of all. Throws BadArchive.
std::vector<std::string> unpack(const Confinement& confinement, const fs::path& archive,
                                const fs::path& folder,
                                const std::function<bool(const fs::path&)>& wanted);

/// As unpack(), within the limits for a whole class. This one only lists the names.
std::vector<std::string> list_download(const Confinement& confinement, const fs::path& archive,
                                       const fs::path& folder);

void unpack_download(const Confinement& confinement, const fs::path& archive,
                     const fs::path& folder);

}  // namespace warpwise::grader
