#include "grader/gradebook/edits.hpp"

#include <algorithm>
#include <map>

#include "grader/gradebook/table.hpp"

namespace warpwise::grader {
namespace {

// A spreadsheet may keep or drop the apostrophe of csv_text().
std::string without_apostrophe(const std::string& name) {
  return name.substr(name.starts_with('\'') ? 1 : 0);
}

// By student, then by heading.
std::map<std::string, std::map<std::string, double>> scores_in(const std::string& csv) {
  const Table table =
      parse_table(csv, [](const Row& row) { return std::ranges::count(row, "student") > 0; });
  std::map<std::string, std::map<std::string, double>> scores;
  if (table.header.empty()) return scores;
  const auto names = std::ranges::find(table.header, "student") - table.header.begin();
  for (const Row& row : table.rows) {
    for (std::size_t at = 0; at < table.header.size(); ++at) {
      const std::optional<double> score = parse_score(row[at]);
      if (score) scores[without_apostrophe(row[names])][table.header[at]] = round_score(*score);
    }
  }
  return scores;
}

}  // namespace

std::vector<Override> edited_scores(const std::string& written, const std::string& found,
                                    const GradeSheet& sheet) {
  auto all_before = scores_in(written), all_after = scores_in(found);
  std::vector<Override> edits;
  for (const StudentGrade& grade : sheet.students) {
    const std::string& name = grade.student.name;
    const auto& before = all_before[without_apostrophe(name)];
    const auto& after = all_after[without_apostrophe(name)];
    const auto change_in = [&](const std::string& heading) {
      return before.contains(heading) && after.contains(heading)
                 ? round_score(after.at(heading) - before.at(heading))
                 : 0;
    };
    double in_lessons = 0;
    for (const LessonGrade& lesson : grade.lessons) {
      const std::string& heading = lesson.lesson.name;
      in_lessons += change_in(heading);
      if (change_in(heading) == 0 || after.at(heading) == lesson.score) continue;
      edits.push_back({name, heading, after.at(heading), "",
                       lesson.correction ? lesson.correction->computed : lesson.score});
    }
    // A total that only follows its lessons needs no override of its own.
    const double in_total = change_in("score");
    if (in_total != 0 && in_total != round_score(in_lessons) &&
        after.at("score") != grade.score()) {
      edits.push_back({name, "", after.at("score")});
    }
  }
  return edits;
}

}  // namespace warpwise::grader
