#include "grader/results/grade_sheet.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "report/json.hpp"
#include "runner/judge/test_run.hpp"
#include "runner/system/text.hpp"

namespace warpwise::grader {
namespace {

std::vector<std::string> entry_names(const Student& student) {
  std::vector<std::string> names;
  names.reserve(student.entries.size());
  for (const fs::path& entry : student.entries)
    names.push_back(printable(entry.filename().string()));
  return names;
}

// Up to the first picture.
std::string opening_of(const std::string& message) {
  return clip(join(split_lines(message.substr(0, message.find("\n\n"))), " "), 300);
}

std::string notes_of(const StudentGrade& grade) {
  std::vector<std::string> notes = {grade.student.doubt, grade.student.late ? "late" : "",
                                    grade.correction ? "total " + describe(*grade.correction) : "",
                                    grade.total_review};
  std::erase(notes, "");
  for (const LessonGrade& lesson : grade.lessons) {
    if (lesson.correction)
      notes.push_back(lesson.lesson.number() + ' ' + describe(*lesson.correction));
    if (lesson.status == "passed" && lesson.review.empty()) continue;
    std::string note = lesson.lesson.number() + ' ' + lesson.status + ':';
    if (!lesson.review.empty() && lesson.review != lesson.fault.message)
      note += ' ' + lesson.review;
    notes.push_back(note + ' ' + opening_of(lesson.fault.message));
  }
  return join(notes, " | ");
}

void add_fault(nlohmann::json& json, const Fault& fault) {
  json["kind"] = fault.kind;
  json["message"] = fault.message;
  json["lines"] = fault.lines;
}

void add_correction(nlohmann::json& json, const std::optional<Correction>& correction) {
  if (!correction) return;
  json["override"] = {{"computed", correction->computed}, {"reason", correction->reason}};
}

nlohmann::json lesson_entry(const LessonGrade& grade) {
  nlohmann::json json = {{"name", grade.lesson.name},
                         {"status", grade.status},
                         {"score", grade.score},
                         {"max_score", grade.max_score},
                         {"review", !grade.review.empty()},
                         {"review_reason", grade.review},
                         {"notes", grade.notes},
                         {"file", grade.answer.file},
                         {"tests", nlohmann::json::array()}};
  add_fault(json, grade.fault);
  add_correction(json, grade.correction);
  for (const TestGrade& test : grade.tests) {
    nlohmann::json entry = {{"name", test.attempt.name},
                            {"title", test_title(test.attempt.name)},
                            {"outcome", test.attempt.outcome},
                            {"reached", test.attempt.reached},
                            {"score", test.score},
                            {"max_score", test.max_score}};
    add_fault(entry, test.attempt.fault);
    json["tests"].push_back(entry);
  }
  return json;
}

}  // namespace

std::string csv_text(std::string text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  if (first != std::string::npos && contains("=+-@", text.substr(first, 1))) text.insert(0, "'");
  if (text.find_first_of(",;\"\t\r\n") == std::string::npos) return text;
  return '"' + replace_all(text, "\"", "\"\"") + '"';
}

std::string to_csv(const GradeSheet& sheet) {
  std::string csv = "student,score,max_score,review,notes,id,submission,feedback,seed";
  for (const LessonGrade& grade : sheet.students.front().lessons) {
    csv += ',' + grade.lesson.name + ',' + grade.lesson.name + "_status";
  }
  csv += '\n';
  for (const StudentGrade& grade : sheet.students) {
    std::vector<std::string> cells = {grade.student.name,
                                      show_score(grade.score()),
                                      show_score(grade.max_score()),
                                      grade.needs_review() ? "yes" : "",
                                      notes_of(grade),
                                      grade.student.id,
                                      join(entry_names(grade.student), " | "),
                                      grade.feedback_file,
                                      std::to_string(sheet.seed)};
    for (const LessonGrade& lesson : grade.lessons) {
      cells.insert(cells.end(), {show_score(lesson.score), lesson.status});
    }
    for (std::string& cell : cells) cell = csv_text(cell);
    csv += join(cells, ",") + '\n';
  }
  return csv;
}

std::string to_json_document(const GradeSheet& sheet) {
  // One student at a time, because a tree of JSON takes many times the memory of its text.
  std::string text = fmt::format("{{\n  \"confinement\": {},\n  \"seed\": {},\n  \"students\": [",
                                 report::dump(sheet.confinement), sheet.seed);
  for (const StudentGrade& grade : sheet.students) {
    nlohmann::json entry = {{"student", grade.student.name},
                            {"id", grade.student.id},
                            {"submission", entry_names(grade.student)},
                            {"score", grade.score()},
                            {"max_score", grade.max_score()},
                            {"review", grade.needs_review()},
                            {"doubt", grade.student.doubt},
                            {"late", grade.student.late},
                            {"feedback", feedback_text(grade)}};
    for (const LessonGrade& lesson : grade.lessons)
      entry["lessons"].push_back(lesson_entry(lesson));
    add_correction(entry, grade.correction);
    text += replace_all('\n' + report::dump(entry, 2), "\n", "\n    ") + ',';
  }
  text.pop_back();
  text += "\n  ],\n  \"version\": 1\n}\n";
  return text;
}

}  // namespace warpwise::grader
