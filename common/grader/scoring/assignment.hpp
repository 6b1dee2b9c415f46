/// @file
/// The lessons that are graded, and the steps from answers to grades.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "grader/scoring/record_book.hpp"
#include "grader/scoring/scoring.hpp"
#include "runner/judge/judge.hpp"

namespace warpwise::grader {

/// How a lesson is graded, learnt from its starter and its solution.
struct Standard {
  Conditions conditions;
  Rubric rubric;
  Attempt reference;  ///< The solution's, or the starter's where there is none.
};

class Assignment {
 public:
  struct Settings {
    std::int64_t seed = 0;
    double test_seconds = 0;
    std::size_t memory_bytes = 0;
    int workers = 1;
    bool builds = true;  ///< False if the lessons' parts are known to be built.
  };

  Assignment(const Course& course, std::vector<Lesson> lessons, const Confinement& confinement,
             const RecordBook& book, const Settings& settings);

  const std::vector<Lesson>& lessons() const { return lessons_; }

  /// A grade for each lesson. Those with an answer to run are `not_graded` until grade_all().
  std::vector<LessonGrade> collect(const std::vector<fs::path>& entries) const;

  /// Makes the attempts that the book lacks, and scores all. Equal answers share an attempt.
  void grade_all(const std::vector<LessonGrade*>& grades);

  /// Throws CommandError if the lesson cannot be graded, as when its solution fails.
  const Standard& standard_of(const Lesson& lesson);

 private:
  struct Request {
    const Conditions* conditions;
    const std::string* answer;
  };

  /// Returns where the book has each.
  std::vector<fs::path> attempt_all(const std::vector<Request>& requests,
                                    const std::string& label) const;
  LessonWeights weights_of(const Lesson& lesson) const;

  const Course& course_;
  std::vector<Lesson> lessons_;
  const Confinement& confinement_;
  const RecordBook& book_;
  Settings settings_;
  std::map<std::string, LessonWeights> weights_;
  std::map<std::string, Standard> standards_;
};

}  // namespace warpwise::grader
