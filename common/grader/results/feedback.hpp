/// @file
/// A grade in words, for its student. Only the student's own lines are ever quoted.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "grader/scoring/scoring.hpp"
#include "grader/submissions/students.hpp"

namespace warpwise::grader {

struct StudentGrade {
  Student student;
  std::vector<LessonGrade> lessons;
  fs::path feedback_file;
  std::optional<Correction> correction;  ///< Of the total.
  std::string total_review;              ///< Why a person should look at that again, or empty.

  double score() const;
  double max_score() const;
  bool needs_review() const { return !reviews().empty(); }

  /// What a person should look at, and why.
  std::vector<std::pair<std::string, std::string>> reviews() const;

  /// False if it is not certain whose work it is, or if a part of it has not been judged.
  bool is_settled() const;
};

/// `10`, `6.67`.
std::string show_score(double score);

/// The reverse, with a decimal point or a decimal comma.
std::optional<double> parse_score(const std::string& text);

/// `corrected from 0 to 8. REASON`
std::string describe(const Correction& correction);

/// The lines of `answer` that the fault is about, then its message.
std::string describe_fault(const Fault& fault, const Answer& answer);

std::string feedback_text(const StudentGrade& grade);

}  // namespace warpwise::grader
