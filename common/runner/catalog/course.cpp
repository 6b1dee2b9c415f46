#include "runner/catalog/course.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "runner/catalog/finding.hpp"
#include "runner/system/text.hpp"

namespace warpwise::runner {

Course::Course(const fs::path& root, fs::path source, fs::path build)
    : root_(fs::weakly_canonical(fs::absolute(root))),
      source_(std::move(source)),
      build_(std::move(build)),
      state_(root_ / ".course") {
  find_exercises();
  // An installed course is shared, and may be read-only.
  if (fs::exists(root_ / ".installed")) state_ = build_.parent_path() / ".course";
}

void Course::find_exercises() {
  lessons_ = find_lessons(root_, private_folder_);
  exercises_.clear();
  for (const Lesson& lesson : lessons_) {
    exercises_.push_back(lesson);
    std::ranges::move(find_practice(lesson), std::back_inserter(exercises_));
  }
}

std::string Course::from_root(const fs::path& path) const {
  const std::string relative = path.lexically_normal().lexically_relative(root_);
  return relative.empty() || relative.starts_with("../") ? path.string() : relative;
}

std::string shown_path(const fs::path& path) {
  std::error_code error;
  const std::string whole = path.lexically_normal();
  const std::string relative = fs::path(whole).lexically_relative(fs::current_path(error));
  return printable(!relative.empty() && relative.size() < whole.size() ? relative : whole);
}

}  // namespace warpwise::runner
