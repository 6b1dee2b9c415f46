#include "grader/submissions/exercise_finder.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grader/submissions/exercise_signs.hpp"
#include "runner/system/text.hpp"

namespace warpwise::grader {
namespace {

// As a folder of a lesson that this course does not have: 31_something.
bool is_in_foreign_lesson(const fs::path& path) {
  return path.parent_path().parent_path().filename() == "lessons";
}

std::string list_files(const std::vector<const HandedFile*>& files) {
  std::vector<std::string> names;
  for (const HandedFile* file : files) {
    if (names.size() < 6) names.push_back(file->shown);
  }
  return join(names, ", ") + (names.size() < files.size() ? " and more" : "");
}

Answer explain_absence(const Submission& submission, const Lesson& lesson,
                       const std::vector<const HandedFile*>& unplaced) {
  if (!submission.problems.empty()) return {"unreadable", join(submission.problems, " ")};
  const std::string missing = fmt::format("{}/exercise.cu is missing.", lesson.folder());
  if (!unplaced.empty()) {
    return {"ambiguous",
            fmt::format("{} It is ambiguous which lesson {} answers: no folder names one.", missing,
                        list_files(unplaced))};
  }
  std::vector<const HandedFile*> practice;
  for (const HandedFile& file : submission.files) {
    if (lesson_number(file.number) == lesson.number()) practice.push_back(&file);
  }
  if (!practice.empty()) {
    return {"missing",
            fmt::format("{} Taken for its practice problems: {}.", missing, list_files(practice))};
  }
  if (!submission.files.empty()) return {"missing", missing};
  if (submission.others.empty()) return {"missing", missing + " The submission is empty."};
  return {"missing",
          fmt::format("{} Among the files are {}.", missing, join(submission.others, ", "))};
}

}  // namespace

Answer find_answer(const Submission& submission, const Lesson& lesson, bool only_one) {
  std::vector<const HandedFile*> found, unplaced;
  for (const HandedFile& file : submission.files) {
    if (file.number == lesson.number()) found.push_back(&file);
    if (file.number.empty() && !is_in_foreign_lesson(file.path)) unplaced.push_back(&file);
  }
  if (found.empty() && only_one) found = unplaced;
  if (found.empty()) return explain_absence(submission, lesson, unplaced);

  // exercise_old.cu does not compete with the exercise.cu beside it.
  std::vector<const HandedFile*> rivals;
  for (const HandedFile* file : found) {
    const auto is_exact = [](const HandedFile* other) {
      return lower_case(other->path.filename()) == "exercise.cu";
    };
    const auto is_original = [&](const HandedFile* other) {
      return is_exact(other) &&
             fs::path(other->shown).parent_path() == fs::path(file->shown).parent_path();
    };
    if (is_exact(file) || std::ranges::none_of(found, is_original)) rivals.push_back(file);
  }
  const HandedFile& first = *rivals.front();
  if (std::ranges::any_of(rivals, [&](auto* file) { return file->text != first.text; })) {
    return {"ambiguous", fmt::format("It is ambiguous which file to grade, because these differ: "
                                     "{}. Keep one of them.",
                                     list_files(rivals))};
  }
  if (!first.problem.empty()) return {"unreadable", first.shown + ' ' + first.problem + '.'};
  return {.file = first.shown, .text = first.text};
}

}  // namespace warpwise::grader
