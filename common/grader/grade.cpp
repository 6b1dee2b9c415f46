#include "grader/grade.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "grader/results/grade_sheet.hpp"
#include "grader/scoring/assignment.hpp"
#include "grader/scoring/workers.hpp"
#include "runner/system/error.hpp"
#include "runner/system/text.hpp"
#include "runner/toolchain/build_limits.hpp"

namespace warpwise::grader {
namespace {

constexpr int kMostWorkers = 256;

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

// Short enough for any file system, and different even where letter case is not.
std::string feedback_name(const std::string& student, std::set<std::string>& used) {
  std::string_view rest = student;
  const std::string stem = take_characters(rest, 50);
  std::string name = stem;
  for (int count = 2; !used.insert(lower_case(name)).second; ++count) {
    name = fmt::format("{} ({})", stem, count);
  }
  return name + ".txt";
}

Roster require_roster(const GradeOptions& options) {
  Roster roster = read_roster(options.folder);
  for (const fs::path output : {options.csv, options.json}) {
    std::erase(roster.ignored, output.filename().string());
  }
  if (!roster.ignored.empty()) {
    fmt::print(stderr, "Not a folder, an archive or a CUDA file, and so left out: {}\n",
               clip(join(roster.ignored, ", "), 500));
  }
  if (roster.students.empty()) {
    throw CommandError(kExitUsage, options.folder + " has no student's folder or archive.");
  }
  return roster;
}

void print_summary(const GradeSheet& sheet, const GradeOptions& options, const RecordBook& book) {
  // The grades themselves may be going to standard output.
  std::FILE* stream =
      is_within(options.csv, "/dev") || is_within(options.json, "/dev") ? stderr : stdout;
  double total = 0;
  for (const StudentGrade& grade : sheet.students) {
    total += grade.score();
    std::string previous;
    for (const LessonGrade& lesson : grade.lessons) {
      if (lesson.review.empty() || std::exchange(previous, lesson.review) == lesson.review)
        continue;
      fmt::print(stream, "Review {}, {} ({}): {}\n", grade.student.name, lesson.lesson.mention(),
                 lesson.status, lesson.review);
    }
  }
  fmt::print(stream, "Students: {}. Mean score: {} of {}. Seed: {}.\n", sheet.students.size(),
             show_score(total / static_cast<double>(sheet.students.size())),
             show_score(sheet.students.front().max_score()), sheet.seed);
  for (const std::string& file : {options.csv, options.json}) {
    if (!file.empty()) fmt::print(stream, "Grades:   {}\n", file);
  }
  fmt::print(stream, "Feedback: {}\n", (book.folder() / "feedback").string());
}

void publish_grades(GradeSheet& sheet, const GradeOptions& options, const RecordBook& book) {
  fs::create_directories(book.folder() / "feedback");
  std::set<std::string> used;
  for (StudentGrade& grade : sheet.students) {
    const fs::path file = fs::path("feedback") / feedback_name(grade.student.name, used);
    book.publish(book.folder() / file, feedback_text(grade));
    grade.feedback_file = book.folder().filename() / file;
  }
  if (!options.csv.empty()) book.publish(options.csv, to_csv(sheet));
  if (!options.json.empty()) book.publish(options.json, to_json_document(sheet));
}

}  // namespace

int grade(const Course& plain, const GradeOptions& options) {
  const Roster roster = require_roster(options);
  const Course course = plain.with_private(options.private_folder);
  const std::vector<Lesson> lessons = course.select(options.lessons, options.practice);
  const fs::path book_folder = record_book_folder(options);
  const Confinement confinement(course, {options.folder, book_folder});
  confinement.require_bubblewrap(options.allow_unconfined);

  const RecordBook book(book_folder);
  GradeSheet sheet{book.choose_seed(options.seed, options.fresh), confinement.means()};
  Assignment assignment(course, lessons, confinement, book,
                        {.seed = sheet.seed,
                         .test_seconds = static_cast<double>(options.test_seconds),
                         .memory_bytes = kAnswerMemoryBytes,
                         .workers = options.jobs > 0 ? static_cast<int>(std::min<std::int64_t>(
                                                           options.jobs, kMostWorkers))
                                                     : usable_cores()});
  fmt::print(stderr, "Reading the submissions...\n");
  for (const Student& student : roster.students) {
    sheet.students.push_back({student, assignment.collect(student.entries)});
  }
  std::vector<LessonGrade*> grades;
  for (StudentGrade& student : sheet.students) {
    for (LessonGrade& lesson : student.lessons) grades.push_back(&lesson);
  }
  assignment.grade_all(grades);
  publish_grades(sheet, options, book);
  print_summary(sheet, options, book);
  if (std::ranges::none_of(grades, [](auto* grade) { return grade->status == "not_graded"; })) {
    return kExitPassed;
  }
  throw CommandError(kExitNotJudged, "some answers are not_graded. The same command tries again.");
}

}  // namespace warpwise::grader
