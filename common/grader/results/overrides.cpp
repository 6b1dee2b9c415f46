#include "grader/results/overrides.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "grader/scoring/settings_file.hpp"
#include "report/json.hpp"
#include "runner/system/text.hpp"

namespace warpwise::grader {
namespace {

// An id or a lesson's number may be written without quotes.
std::string text_at(const nlohmann::json& entry, const char* key) {
  const auto value = entry.value(key, nlohmann::json(""));
  if (value.is_number_unsigned()) return value.dump();
  if (!value.is_string()) refuse_settings(fmt::format("\"{}\" must be text in quotes.", key));
  return trim(printable(value.get<std::string>()));
}

std::string student_called(const std::string& name, const std::vector<Student>& students) {
  std::vector<std::string> found;
  for (const Student& student : students) {
    if (student.name == name) return name;
    if (student.id == name || student.account == name || student.name.starts_with(name + " (")) {
      found.push_back(student.name);
    }
  }
  if (found.size() == 1) return found[0];
  if (!found.empty()) {
    refuse_settings(
        fmt::format(R"("{}" could be "{}". Write one of these.)", name, join(found, R"(" or ")")));
  }
  const auto nearest = std::ranges::min_element(
      students, {}, [&](const Student& student) { return edit_distance(student.name, name); });
  refuse_settings(fmt::format(R"(no student has the name or id "{}". The nearest name is "{}".)",
                              name, nearest->name));
}

Override override_in(const nlohmann::json& entry, const Course& course,
                     const std::vector<Student>& students) {
  require_object(entry, "an override", {"student", "lesson", "score", "computed", "reason"});
  const std::string student = text_at(entry, "student");
  if (student.empty()) refuse_settings("an override has no \"student\".");
  Override result{.student = student_called(student, students), .reason = text_at(entry, "reason")};
  if (entry.contains("lesson")) result.lesson = course.find(text_at(entry, "lesson")).name;
  result.score =
      round_score(points_in(entry.value("score", nlohmann::json()), "the score of " + student));
  if (entry.contains("computed")) result.computed = points_in(entry["computed"], "computed");
  if (result.reason.empty()) {
    refuse_settings(fmt::format(
        "the override for {} needs a \"reason\", which the student will see.", student));
  }
  return result;
}

std::string review_of(const Override& change, double computed) {
  if (!change.computed || round_score(*change.computed) == computed) return "";
  return fmt::format("The correction was made when the computed score was {}, and that is now {}.",
                     show_score(*change.computed), show_score(computed));
}

std::string apply_override(const Override& change, StudentGrade& grade) {
  const auto remark = [&](const std::string& what, const Correction& correction, double most) {
    return fmt::format("Override for {}, {}: {}{}", change.student, what, describe(correction),
                       change.score > most ? " (This is more than the maximum.)" : "");
  };
  if (change.lesson.empty()) {
    const Correction correction{grade.score(), change.score, change.reason};
    grade.total_review = review_of(change, correction.computed);
    grade.correction = correction;
    return remark("total", correction, grade.max_score());
  }
  for (LessonGrade& lesson : grade.lessons) {
    if (lesson.lesson.name != change.lesson) continue;
    const Correction correction{lesson.score, change.score, change.reason};
    lesson.review = review_of(change, lesson.score);
    lesson.score = change.score;
    lesson.correction = correction;
    return remark(lesson.lesson.mention(), correction, lesson.max_score);
  }
  return fmt::format("Override for {} not applied: {} is not being graded.", change.student,
                     change.lesson);
}

}  // namespace

std::vector<Override> read_overrides(const fs::path& file, const Course& course,
                                     const std::vector<Student>& students) {
  if (!fs::exists(file)) return {};
  try {
    const nlohmann::json json = parse_settings(read_file(file));
    require_object(json, "the file", {"version", "overrides"});
    if (json.value("version", nlohmann::json()) != 1) refuse_settings("the version must be 1.");
    const auto list = json.value("overrides", nlohmann::json::array());
    if (!list.is_array()) refuse_settings("overrides must be a list in square brackets.");
    std::vector<Override> overrides;
    std::set<std::pair<std::string, std::string>> seen;
    for (const auto& entry : list) {
      const Override& last = overrides.emplace_back(override_in(entry, course, students));
      if (seen.emplace(last.student, last.lesson).second) continue;
      refuse_settings(fmt::format("{} has two overrides for {}. Keep one of them.", last.student,
                                  last.lesson.empty() ? "the total" : last.lesson));
    }
    return overrides;
  } catch (const std::exception& error) {
    refuse_settings(fmt::format("{}: {}", file.string(), error.what()));
  }
}

std::vector<std::string> apply_overrides(const std::vector<Override>& overrides,
                                         GradeSheet& sheet) {
  std::vector<std::string> remarks;
  // A total replaces the sum of the corrected lessons.
  for (const bool totals : {false, true}) {
    for (const Override& change : overrides) {
      for (StudentGrade& grade : sheet.students) {
        if (change.lesson.empty() != totals || grade.student.name != change.student) continue;
        remarks.push_back(apply_override(change, grade));
      }
    }
  }
  return remarks;
}

std::string overrides_document(const std::vector<Override>& overrides) {
  std::vector<std::string> lines;
  for (const Override& change : overrides) {
    std::string line = R"(  {"student": )" + report::dump(change.student);
    if (!change.lesson.empty()) line += R"(, "lesson": )" + report::dump(change.lesson);
    line += R"(, "score": )" + show_score(change.score);
    if (change.computed) line += R"(, "computed": )" + show_score(*change.computed);
    lines.push_back(line + R"(, "reason": )" + report::dump(change.reason) + '}');
  }
  return "{\"version\": 1, \"overrides\": [\n" + join(lines, ",\n") + "\n]}\n";
}

}  // namespace warpwise::grader
