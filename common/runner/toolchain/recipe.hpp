/// @file
/// What CMake tells the runner; common/cmake/recipes.cmake writes it.
#pragma once

#include <string>
#include <vector>

#include "runner/system/files.hpp"

namespace warpwise::runner {

/// The folder above the one that holds this program.
fs::path own_build_folder();

class Recipe {
 public:
  /// Reads `recipes/NAME.txt` of the build folder.
  Recipe(const fs::path& build, const std::string& name);

  /// In order, without empty ones.
  std::vector<std::string> values(const std::string& key) const;

  bool has(const std::string& key) const { return !values(key).empty(); }

  /// The first value. Throws CommandError if there is none.
  std::string value(const std::string& key) const;

 private:
  fs::path file_;
  std::vector<std::string> lines_;
};

}  // namespace warpwise::runner
