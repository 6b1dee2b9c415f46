#include "grader/scoring/scoring.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "runner/system/error.hpp"
#include "runner/system/text.hpp"

namespace warpwise::grader {
namespace {

TestAttempt test_in(const Attempt& attempt, const std::string& name) {
  const auto found = std::ranges::find(attempt.tests, name, &TestAttempt::name);
  return found != attempt.tests.end() ? *found : TestAttempt{name, "not_judged"};
}

}  // namespace

// Adding zero turns -0 into 0.
double round_score(double score) { return std::round(score * 100) / 100 + 0.0; }

Rubric make_rubric(const Lesson& lesson, const LessonWeights& weights, const Attempt& starter,
                   const Attempt& reference) {
  Rubric rubric{weights.points};
  std::map<std::string, double> unused = weights.tests;
  std::vector<std::string> names;
  for (const TestAttempt& test : reference.tests) {
    names.push_back(test.name);
    const auto listed = unused.extract(test.name);
    const double weight = listed ? listed.mapped() : 1;
    if (test.outcome == "skipped" || weight == 0) continue;
    rubric.lines.push_back({test.name, weight, test_in(starter, test.name).passed()});
  }
  if (!unused.empty()) {
    throw CommandError(
        kExitUsage,
        fmt::format("weights.json names the test \"{}\", but {} has only:\n  {}",
                    printable(unused.begin()->first), lesson.name, join(names, "\n  ")));
  }
  if (std::ranges::all_of(rubric.lines, &RubricLine::starter_passes)) {
    throw CommandError(kExitUsage, fmt::format("the starter of {} passes every test that counts, "
                                               "so there is nothing to earn.",
                                               lesson.name));
  }
  return rubric;
}

void score_attempt(LessonGrade& grade, const Rubric& rubric, const Attempt& attempt) {
  grade.max_score = rubric.points;
  grade.review = attempt.review.empty() ? grade.answer.doubt : attempt.review;
  grade.fault = {};
  if (!attempt.trouble.empty()) {
    grade.status = "not_graded";
    grade.fault = {"not-graded", attempt.trouble};
    grade.review = "It could not be graded, through no fault of the answer's.";
    return;
  }
  if (!attempt.build_fault.kind.empty()) {
    grade.status = "build_failed";
    grade.fault = attempt.build_fault;
    return;
  }
  double all_weight = 0, open_weight = 0, fixed_weight = 0;
  for (const RubricLine& line : rubric.lines) {
    all_weight += line.weight;
    if (line.starter_passes) continue;
    open_weight += line.weight;
    if (test_in(attempt, line.test).passed()) fixed_weight += line.weight;
  }
  const double earned = rubric.points * fixed_weight / open_weight;
  double score = earned;
  grade.status = "passed";
  for (const RubricLine& line : rubric.lines) {
    TestGrade test{test_in(attempt, line.test)};
    if (!line.starter_passes)
      test.max_score = round_score(rubric.points * line.weight / open_weight);
    if (test.attempt.passed()) {
      test.score = test.max_score;
    } else {
      const double loss = line.starter_passes ? earned * line.weight / all_weight : 0;
      score -= loss;
      test.score = round_score(-loss);
      if (grade.status == "passed") {
        grade.status = "failed";
        grade.fault = test.attempt.fault;
      }
      if (test.attempt.fault.kind == "unsupported") grade.status = "unsupported";
    }
    grade.tests.push_back(test);
  }
  if (grade.status == "passed") grade.notes = attempt.notes;
  grade.score = grade.status == "passed" ? rubric.points : round_score(score);
}

}  // namespace warpwise::grader
