/// @file
/// Turns what happened to an answer into points. docs/grading.md has the rule.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/scoring/attempt.hpp"
#include "grader/scoring/weights.hpp"
#include "grader/submissions/exercise_finder.hpp"

namespace warpwise::grader {

struct RubricLine {
  std::string test;
  double weight = 1;
  bool starter_passes = false;
};

struct Rubric {
  double points = 0;
  std::vector<RubricLine> lines;
};

struct TestGrade {
  TestAttempt attempt;
  double score = 0;  ///< Negative for a test that the starter passes and the answer fails.
  double max_score = 0;
};

/// A score that the instructor has put in place of the computed one.
struct Correction {
  double computed = 0;
  double score = 0;
  std::string reason;
};

struct LessonGrade {
  Lesson lesson;
  Answer answer;
  /// `passed`, `failed`, `untouched`, `build_failed`, `unsupported`, `not_graded`, or Answer::lack.
  std::string status;
  double score = 0;
  double max_score = 0;
  Fault fault;         ///< The first cause of a score below the maximum.
  std::string review;  ///< Why a person should look at it, or empty.
  std::vector<TestGrade> tests;
  std::vector<std::string> notes;  ///< What an answer that passed could still learn.
  std::optional<Correction> correction;
};

/// Tests that `reference` skips do not count. Throws CommandError if `weights` names a test that
/// does not exist, or if nothing is left to earn.
Rubric make_rubric(const Lesson& lesson, const LessonWeights& weights, const Attempt& starter,
                   const Attempt& reference);

/// Sets everything in `grade` but its lesson and its answer.
void score_attempt(LessonGrade& grade, const Rubric& rubric, const Attempt& attempt);

/// To hundredths.
double round_score(double score);

}  // namespace warpwise::grader
