/// @file
/// Which folders are lessons and practice problems. common/launcher/lessons.sh owns the rules, and
/// tests/catalog holds these functions to them.
#pragma once

#include <vector>

#include "runner/catalog/lesson.hpp"

namespace warpwise::runner {

/// The lessons of the course in `root` and of the private folder `overlay`, which may be empty, in
/// order. Throws CommandError if there are none.
std::vector<Lesson> find_lessons(const fs::path& root, const fs::path& overlay);

/// The practice problems of `lesson`, in order.
std::vector<Lesson> find_practice(const Lesson& lesson);

}  // namespace warpwise::runner
