// The value of `--lessons`. Only common/handout/selection.sh knows how it is written.
#include <set>

#include "runner/catalog/course.hpp"
#include "runner/system/error.hpp"
#include "runner/system/process.hpp"
#include "runner/system/text.hpp"

namespace warpwise::runner {
namespace {

std::set<std::string> names_in_lists(const Course& course, const std::vector<std::string>& lists) {
  Invocation script{
      .arguments = {"bash", course.source() / "common/handout/selection.sh", join(lists, ",")}};
  for (const Lesson& lesson : course.lessons()) script.arguments.push_back(lesson.name);
  const ProcessResult result = run_process(script);
  if (!result.succeeded()) {
    throw CommandError(result.exit_status == kExitUsage ? kExitUsage : kExitNotJudged,
                       replace_all(trim(result.errors), "course: ", ""));
  }
  std::set<std::string> names;
  for (const std::string& item : split_lines(result.output)) names.insert(course.find(item).name);
  return names;
}

}  // namespace

std::vector<Lesson> Course::select(const std::vector<std::string>& lists,
                                   bool with_practice) const {
  if (lists.empty()) return with_practice ? exercises_ : lessons_;
  const std::set<std::string> names = names_in_lists(*this, lists);
  std::vector<Lesson> chosen = exercises_;
  std::erase_if(chosen, [&](const Lesson& exercise) {
    return !names.contains(exercise.name) && !(with_practice && names.contains(exercise.parent));
  });
  return chosen;
}

}  // namespace warpwise::runner
