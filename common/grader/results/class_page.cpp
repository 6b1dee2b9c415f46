#include "grader/results/class_page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "runner/judge/test_run.hpp"
#include "runner/system/text.hpp"
#include "runner/views/markup.hpp"

namespace warpwise::grader {
namespace {

using html::escape;

constexpr std::size_t kMostExamples = 12;

// The policy allows no script and no request, whatever a student's text holds.
constexpr const char* kPageHead = R"html(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>What the class got wrong</title>
<style>
:root { color-scheme: light dark; --panel: #8881; --rule: #8885; --bar: #2b8cc4; }
body { max-width: 940px; margin: 0 auto; padding: 16px 16px 64px; font: 15px/1.5 system-ui, sans-serif; }
h2 { margin: 40px 0 4px; }
h3 { margin: 24px 0 4px; font-size: 16px; }
p { margin: 4px 0; }
table { width: 100%; border-collapse: collapse; }
th, td { padding: 4px 12px 4px 0; border-bottom: 1px solid var(--rule); text-align: left; vertical-align: top; }
td:last-child { overflow-wrap: anywhere; }
.tests tr > :not(:first-child) { width: 150px; white-space: nowrap; }
.bar { height: 12px; margin-top: 5px; background: var(--rule); }
.bar div { height: 100%; background: var(--bar); }
.dim { opacity: 0.75; }
pre { margin: 4px 0; padding: 10px 12px; background: var(--panel); font-size: 13px; overflow-x: auto; }
</style>
<h1>What the class got wrong</h1>
)html";

std::string row_of(const std::vector<std::string>& cells, const char* tag = "td") {
  std::string row = "<tr>";
  for (const std::string& cell : cells) row += fmt::format("<{0}>{1}</{0}>", tag, cell);
  return row + "</tr>\n";
}

std::string bar_of(double part, double whole) {
  return fmt::format(R"(<div class="bar"><div style="width: {:.0f}%"></div></div>)",
                     whole > 0 ? std::min(100 * part / whole, 100.0) : 0);
}

std::string mean_and_median(std::vector<double> scores, double most) {
  std::ranges::sort(scores);
  double total = 0;
  for (const double score : scores) total += score;
  const std::size_t count = scores.size();
  return fmt::format("The mean score is {} of {}, and the median is {}.",
                     show_score(total / static_cast<double>(count)), show_score(most),
                     show_score((scores[count / 2] + scores[(count - 1) / 2]) / 2));
}

std::string lesson_section(const GradeSheet& sheet, std::size_t place) {
  struct Tally {
    std::string test;
    int passed = 0;
    int run = 0;
  };
  std::vector<Tally> tallies;
  std::vector<double> scores;
  std::map<std::string, int> statuses;
  for (const StudentGrade& grade : sheet.students) {
    const LessonGrade& lesson = grade.lessons[place];
    scores.push_back(lesson.score);
    ++statuses[replace_all(lesson.status, "_", " ")];
    tallies.resize(std::max(tallies.size(), lesson.tests.size()));
    for (std::size_t at = 0; at < lesson.tests.size(); ++at) {
      tallies[at].test = lesson.tests[at].attempt.name;
      tallies[at].passed += lesson.tests[at].attempt.passed() ? 1 : 0;
      ++tallies[at].run;
    }
  }
  std::vector<std::string> counts;
  counts.reserve(statuses.size());
  for (const auto& [status, count] : statuses)
    counts.push_back(fmt::format("{} {}", count, status));
  const LessonGrade& any = sheet.students.front().lessons[place];
  std::string text =
      fmt::format("<h3>{}</h3>\n<p>{} Answers: {}.</p>\n", escape(any.lesson.label()),
                  mean_and_median(scores, any.max_score), join(counts, ", "));
  if (tallies.empty()) return text;
  text += "<table class=\"tests\">\n" + row_of({"test", "answers that pass", ""}, "th");
  for (const auto& [test, passed, run] : tallies) {
    text += row_of(
        {escape(test_title(test)), fmt::format("{} of {}", passed, run), bar_of(passed, run)});
  }
  return text + "</table>\n";
}

// Counts each student once under a heading, and keeps the first example.
class Commonest {
 public:
  void add(const std::string& key, const StudentGrade& grade, const std::string& heading,
           const std::string& example) {
    Group& group =
        groups_.try_emplace(key, Group{heading, example, grade.student.name}).first->second;
    if (std::exchange(group.last, &grade) != &grade) ++group.students;
  }

  std::string section(const char* title) const {
    std::vector<const Group*> order;
    order.reserve(groups_.size());
    for (const auto& [key, group] : groups_) order.push_back(&group);
    std::ranges::stable_sort(order, std::greater(), &Group::students);
    std::string text = fmt::format("<h2>{}</h2>\n", title);
    if (order.empty()) text += "<p>There are none.</p>\n";
    if (order.size() > kMostExamples) {
      text += fmt::format("<p>These are the first {} of {}.</p>\n", kMostExamples, order.size());
      order.resize(kMostExamples);
    }
    for (const Group* group : order) {
      text += fmt::format(
          "<h3>{}: {}</h3>\n<p class=\"dim\">The example is from {}.</p>\n<pre>{}</pre>\n",
          html::counted(group->students, "student"), escape(group->heading), escape(group->source),
          escape(group->example));
    }
    return text;
  }

 private:
  struct Group {
    std::string heading;
    std::string example;
    std::string source;
    std::size_t students = 0;
    const StudentGrade* last = nullptr;
  };

  std::map<std::string, Group> groups_;
};

std::string findings_and_notes(const GradeSheet& sheet) {
  Commonest findings, notes;
  for (const StudentGrade& grade : sheet.students) {
    for (const LessonGrade& lesson : grade.lessons) {
      const std::string where = " in " + lesson.lesson.label();
      const auto add_finding = [&](const Fault& fault) {
        findings.add(where + fault.kind, grade, fault.kind + where,
                     describe_fault(fault, lesson.answer));
      };
      if (lesson.status == "build_failed") add_finding(lesson.fault);
      for (const TestGrade& test : lesson.tests) {
        if (test.attempt.reached && !test.attempt.fault.kind.empty())
          add_finding(test.attempt.fault);
      }
      for (const std::string& note : lesson.notes) {
        // The same note may quote other figures.
        std::string key = note;
        std::erase_if(key, [](char letter) { return contains("0123456789.,", {&letter, 1}); });
        notes.add(where + key, grade, "a note" + where, describe_fault({"", note}, {}));
      }
    }
  }
  return findings.section("The commonest findings") +
         notes.section("The commonest notes on answers that passed");
}

std::string list_section(const char* title, const char* last_heading, const std::string& rows) {
  if (rows.empty()) return fmt::format("<h2>{}</h2>\n<p>Nobody.</p>\n", title);
  return fmt::format("<h2>{}</h2>\n<table>\n{}{}</table>\n", title,
                     row_of({"student", "part", last_heading}, "th"), rows);
}

std::string reviews_and_corrections(const GradeSheet& sheet) {
  std::string reviews, corrections;
  for (const StudentGrade& grade : sheet.students) {
    const std::string name = escape(grade.student.name);
    for (const auto& [part, why] : grade.reviews()) {
      reviews += row_of({name, escape(part), escape(why)});
    }
    for (const LessonGrade& lesson : grade.lessons) {
      if (!lesson.correction) continue;
      corrections +=
          row_of({name, escape(lesson.lesson.mention()), escape(describe(*lesson.correction))});
    }
    if (grade.correction)
      corrections += row_of({name, "total", escape(describe(*grade.correction))});
  }
  return list_section("Who needs review", "why", reviews) +
         list_section("Whose score was corrected", "correction", corrections);
}

}  // namespace

std::string class_page(const GradeSheet& sheet) {
  std::vector<double> totals;
  totals.reserve(sheet.students.size());
  for (const StudentGrade& grade : sheet.students) totals.push_back(grade.score());
  const auto flagged = std::ranges::count_if(sheet.students, &StudentGrade::needs_review);
  std::string page = kPageHead;
  page += fmt::format(
      "<p>{}, with {} flagged for review. {}</p>\n"
      "<p class=\"dim\">The seed is {}. This page names students, so do not hand it "
      "out.</p>\n<h2>Scores by lesson and test</h2>\n",
      html::counted(totals.size(), "student"), flagged,
      mean_and_median(totals, sheet.students.front().max_score()), sheet.seed);
  for (std::size_t place = 0; place < sheet.students.front().lessons.size(); ++place) {
    page += lesson_section(sheet, place);
  }
  return page + findings_and_notes(sheet) + reviews_and_corrections(sheet) + "</html>\n";
}

}  // namespace warpwise::grader
