#include "grader/grade.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "grader/gradebook/matching.hpp"
#include "grader/publishing.hpp"
#include "grader/results/overrides.hpp"
#include "grader/scoring/assignment.hpp"
#include "grader/scoring/progress_bar.hpp"
#include "grader/submissions/downloads.hpp"
#include "runner/system/error.hpp"
#include "runner/system/text.hpp"
#include "runner/toolchain/build_limits.hpp"

namespace warpwise::grader {
namespace {

constexpr int kMostWorkers = 256;
constexpr std::size_t kLargeClass = 100;

// Beside the grades, and named after them: grades.csv has grades.grading/.
fs::path record_book_folder(const GradeOptions& options) {
  for (const fs::path file : {options.csv, options.json}) {
    if (file.empty() || is_within(file, "/dev/fd") || file.parent_path() == "/dev") continue;
    return fs::path(file).replace_extension(file.extension() == kRecordBookExtension
                                                ? std::string(kRecordBookExtension) +
                                                      kRecordBookExtension
                                                : kRecordBookExtension);
  }
  return std::string("grades") + kRecordBookExtension;
}

Roster roster_of(const Course& course, const GradeOptions& options) {
  if (options.roster.empty()) return {};
  provide_table_reader(course);
  return parse_roster(read_file(options.roster), options.roster);
}

std::vector<Student> students_of(const Downloads& downloads, const Roster& roster,
                                 const GradeOptions& options) {
  std::set<std::string> usernames;
  for (const Person& person : roster.people) {
    usernames.insert(person.other_ids.begin(), person.other_ids.end());
  }
  Handed handed = group_by_student(downloads.entries(), usernames);
  for (const fs::path own : {options.csv, options.json, options.roster}) {
    std::erase(handed.ignored, own.filename().string());
  }
  if (!handed.ignored.empty()) {
    fmt::print(stderr, "Not a folder, an archive or a CUDA file, and so left out: {}\n",
               clip(join(handed.ignored, ", "), 500));
  }
  if (handed.students.empty()) {
    throw CommandError(kExitUsage, options.folder + " has no student's folder or archive.");
  }
  if (!roster.people.empty()) handed.students = match_to_roster(handed.students, roster);
  name_apart(handed.students);
  return handed.students;
}

std::vector<StudentGrade> collect_answers(const Assignment& assignment,
                                          const std::vector<Student>& students) {
  std::vector<StudentGrade> grades;
  ProgressBar bar(students.size() >= kLargeClass ? "Reading" : "", students.size());
  fmt::print(stderr, "Reading the submissions...\n");
  for (const Student& student : students) {
    grades.push_back({student, assignment.collect(student.entries)});
    bar.show(grades.size());
  }
  return grades;
}

}  // namespace

int grade(const Course& plain, const GradeOptions& options) {
  const Roster roster = roster_of(plain, options);
  const Course course = plain.with_private(options.private_folder);
  const std::vector<Lesson> lessons = course.select(options.lessons, options.practice);
  const fs::path book_folder = record_book_folder(options);
  const Confinement confinement(course, {options.folder, book_folder});
  confinement.require_bubblewrap(options.allow_unconfined);
  std::optional<Downloads> downloads(std::in_place, course, confinement, options.folder);
  const std::vector<Student> students = students_of(*downloads, roster, options);

  const RecordBook book(book_folder);
  const auto overrides = read_overrides(book_folder / kOverridesFile, course, students);
  GradeSheet sheet{book.choose_seed(options.seed, options.fresh), confinement.means()};
  Assignment assignment(course, lessons, confinement, book,
                        {.seed = sheet.seed,
                         .test_seconds = static_cast<double>(options.test_seconds),
                         .memory_bytes = kAnswerMemoryBytes,
                         .workers = options.jobs > 0 ? static_cast<int>(std::min<std::int64_t>(
                                                           options.jobs, kMostWorkers))
                                                     : usable_cores()});
  sheet.students = collect_answers(assignment, students);
  downloads.reset();  // No answer runs while the others' files lie unpacked.
  std::vector<LessonGrade*> grades;
  for (StudentGrade& student : sheet.students) {
    for (LessonGrade& lesson : student.lessons) grades.push_back(&lesson);
  }
  assignment.grade_all(grades);
  publish_grades(course, options, book, roster, sheet, apply_overrides(overrides, sheet));
  if (std::ranges::none_of(grades, [](auto* grade) { return grade->status == "not_graded"; })) {
    return kExitPassed;
  }
  throw CommandError(kExitNotJudged, "some answers are not_graded. The same command tries again.");
}

}  // namespace warpwise::grader
