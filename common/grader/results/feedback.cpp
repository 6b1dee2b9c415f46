#include "grader/results/feedback.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "runner/judge/test_run.hpp"
#include "runner/system/text.hpp"

namespace warpwise::grader {
namespace {

constexpr int kFeedbackWidth = 88;

std::string indented(const std::string& text, int spaces) {
  std::string result;
  for (const std::string& line : split_lines(text)) {
    result += (line.empty() ? "" : std::string(spaces, ' ') + line) + '\n';
  }
  return result;
}

std::string test_feedback(const TestGrade& test, const Answer& answer) {
  const TestAttempt& attempt = test.attempt;
  const char* mark = attempt.passed() ? "ok  " : attempt.outcome == "not_judged" ? "?   " : "FAIL";
  std::string points = fmt::format("{} of {}", show_score(test.score), show_score(test.max_score));
  if (test.max_score == 0) {
    points = (test.score < 0 ? show_score(test.score) + ": " : "") + "the starter passes this";
  }
  if (!attempt.reached)
    return fmt::format("  -     {}: not reached ({})\n", test_title(attempt.name), points);
  return fmt::format("  {}  {} ({})\n{}", mark, test_title(attempt.name), points,
                     indented(describe_fault(attempt.fault, answer), 8));
}

std::string lesson_feedback(const LessonGrade& grade) {
  std::string text =
      fmt::format("{}: {} of {} ({})\n", grade.lesson.label(), show_score(grade.score),
                  show_score(grade.max_score), replace_all(grade.status, "_", " "));
  if (!grade.answer.file.empty()) text += "  File: " + grade.answer.file + '\n';
  if (!grade.answer.replaced.empty()) {
    text += "  This is the latest attempt. It replaces " + grade.answer.replaced + '\n';
  }
  if (grade.correction) text += "  The score was " + describe(*grade.correction) + '\n';
  if (grade.tests.empty()) text += indented(describe_fault(grade.fault, grade.answer), 2);
  for (const TestGrade& test : grade.tests) text += test_feedback(test, grade.answer);
  for (const std::string& note : grade.notes)
    text += indented(join(wrap("Note: " + note, kFeedbackWidth), "\n"), 2);
  if (!grade.review.empty() && grade.review != grade.fault.message) {
    text += "  Flagged for review. " + grade.review + '\n';
  }
  return text;
}

double total_of(const std::vector<LessonGrade>& lessons, double LessonGrade::* points) {
  double total = 0;
  for (const LessonGrade& lesson : lessons) total += lesson.*points;
  return round_score(total);
}

}  // namespace

double StudentGrade::score() const {
  return correction ? correction->score : total_of(lessons, &LessonGrade::score);
}

double StudentGrade::max_score() const { return total_of(lessons, &LessonGrade::max_score); }

std::vector<std::pair<std::string, std::string>> StudentGrade::reviews() const {
  std::vector<std::pair<std::string, std::string>> reviews;
  if (!student.doubt.empty()) reviews.emplace_back("identity", student.doubt);
  if (!total_review.empty()) reviews.emplace_back("total", total_review);
  for (const LessonGrade& lesson : lessons) {
    if (lesson.review.empty() || (!reviews.empty() && reviews.back().second == lesson.review))
      continue;
    reviews.emplace_back(fmt::format("{} ({})", lesson.lesson.mention(), lesson.status),
                         lesson.review);
  }
  return reviews;
}

bool StudentGrade::is_settled() const {
  const auto is_open = [](const LessonGrade& lesson) {
    const std::string& status = lesson.status;
    return !lesson.correction && (status == "not_graded" || status == "unsupported" ||
                                  status == "ambiguous" || status == "unreadable");
  };
  // A correction of the total settles a listed student's grade, but cannot give a stranger a row.
  if (correction && student.roster_row) return true;
  return student.doubt.empty() && (correction || std::ranges::none_of(lessons, is_open));
}

std::optional<double> parse_score(const std::string& text) {
  const std::string number = replace_all(text, ",", ".");
  const char* end = number.data() + number.size();
  double score = 0;
  const auto result = std::from_chars(number.data(), end, score);
  if (result.ec != std::errc() || result.ptr != end || !std::isfinite(score)) return std::nullopt;
  return score;
}

std::string describe(const Correction& correction) {
  return fmt::format("corrected from {} to {}. {}", show_score(correction.computed),
                     show_score(correction.score), correction.reason);
}

std::string show_score(double score) { return fmt::format("{:.12g}", round_score(score)); }

std::string describe_fault(const Fault& fault, const Answer& answer) {
  const std::vector<std::string> source = split_lines(answer.text);
  std::string text;
  for (const int line : fault.lines) {
    if (line < 1 || line > std::ssize(source)) continue;
    text += fmt::format("line {} | {}\n", line, clip(printable(trim(source[line - 1])), 160));
  }
  for (const std::string& line : wrap(fault.message, kFeedbackWidth)) text += line + '\n';
  return text;
}

std::string feedback_text(const StudentGrade& grade) {
  std::string text = fmt::format("{}: {} of {}\n", grade.student.name, show_score(grade.score()),
                                 show_score(grade.max_score()));
  if (grade.correction) text += "The total was " + describe(*grade.correction) + '\n';
  if (grade.student.late)
    text += "Canvas marks this work as late. This score does not take that into account.\n";
  for (const LessonGrade& lesson : grade.lessons) text += '\n' + lesson_feedback(lesson);
  return text;
}

}  // namespace warpwise::grader
