/// @file
/// The pages that explain the kinds of finding: docs/findings/KIND.md.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runner/system/files.hpp"

namespace warpwise::runner {

/// From the top folder of a course.
inline constexpr const char* kKindPagesFolder = "docs/findings";

struct KindPage {
  std::string kind;
  fs::path file;
};

/// The pages of the course in `root`, in the order of their kinds.
std::vector<KindPage> kind_pages(const fs::path& root);

/// Capitals do not matter in `name`, and `_` or a space stands for `-`.
std::optional<KindPage> find_kind_page(const fs::path& root, const std::string& name);

/// For a `name` that has no page: the kind that was probably meant, if any, and then all kinds.
std::string advice_on_kind(const fs::path& root, const std::string& name);

}  // namespace warpwise::runner
