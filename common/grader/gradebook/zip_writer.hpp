/// @file
/// Makes a zip in memory.
#pragma once

#include <map>
#include <string>

namespace warpwise::grader {

/// `files` maps names to contents. The same files give the same bytes.
std::string zip_of(const std::map<std::string, std::string>& files);

}  // namespace warpwise::grader
