#include "grader/scoring/assignment.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

#include "grader/scoring/workers.hpp"
#include "runner/system/error.hpp"
#include "runner/system/text.hpp"
#include "runner/toolchain/library_stand_ins.hpp"

namespace warpwise::grader {
namespace {

// Once an answer has run out of time, a test gets this many times the solution's slowest.
constexpr double kPatienceAfterTimeout = 5;

void require_sound(const Attempt& attempt, const fs::path& file, bool must_pass) {
  std::string fault = attempt.trouble + attempt.build_fault.message;
  for (const TestAttempt& test : attempt.tests) {
    if (must_pass && fault.empty() && !test.passed() && test.outcome != "skipped") {
      fault = test.name + ": " + test.fault.message;
    }
  }
  if (fault.empty()) return;
  throw CommandError(
      kExitNotJudged,
      fmt::format("nobody can be graded, because {} itself fails.\n{}", shown_path(file), fault));
}

Attempt attempt_at(const fs::path& place) {
  return load_attempt(place).value_or(Attempt{.trouble = "Its worker was killed."});
}

}  // namespace

Assignment::Assignment(const Course& course, std::vector<Lesson> lessons,
                       const Confinement& confinement, const RecordBook& book,
                       const Settings& settings)
    : course_(course),
      lessons_(std::move(lessons)),
      confinement_(confinement),
      book_(book),
      settings_(settings),
      weights_(read_weights(course)) {}

LessonWeights Assignment::weights_of(const Lesson& lesson) const {
  const auto listed = weights_.find(lesson.name);
  return listed == weights_.end() ? LessonWeights() : listed->second;
}

std::vector<LessonGrade> Assignment::collect(const std::vector<fs::path>& entries) const {
  const Submission submission = read_submission(course_, confinement_, entries);
  std::vector<LessonGrade> grades;
  for (const Lesson& lesson : lessons_) {
    LessonGrade grade{.lesson = lesson,
                      .answer = find_answer(submission, lesson, lessons_.size() == 1),
                      .status = "not_graded",
                      .max_score = weights_of(lesson).points};
    const Answer& answer = grade.answer;
    grade.review = answer.doubt;
    if (entries.empty()) {
      grade.status = "missing";
      grade.fault = {"missing", "Nothing was handed in."};
    } else if (!answer.lack.empty()) {
      grade.status = answer.lack;
      grade.fault = {answer.lack, answer.message};
      if (answer.lack != "missing" || submission.files.empty()) grade.review = answer.message;
    } else if (answer.text == plain_source(read_file(lesson.starter()))) {
      grade.status = "untouched";
      grade.fault = {"untouched", "The file is still the starter."};
    }
    grades.push_back(std::move(grade));
  }
  return grades;
}

std::vector<fs::path> Assignment::attempt_all(const std::vector<Request>& requests,
                                              const std::string& label) const {
  std::map<const Conditions*, std::string> fingerprints;
  std::vector<fs::path> places;
  std::set<fs::path> seen;
  std::vector<std::function<void()>> jobs;
  for (const Request& request : requests) {
    std::string& fingerprint = fingerprints[request.conditions];
    if (fingerprint.empty()) fingerprint = fingerprint_of(*request.conditions);
    const fs::path place = places.emplace_back(book_.place_for(fingerprint, *request.answer));
    if (!seen.insert(place).second) continue;
    if (const auto known = load_attempt(place); known && known->trouble.empty()) continue;
    jobs.emplace_back([this, &request, place] {
      try {
        save_attempt(place,
                     make_attempt(course_, confinement_, *request.conditions, *request.answer));
      } catch (const std::exception& error) {
        save_attempt(place, {.trouble = error.what()});
      }
    });
  }
  if (!label.empty() && jobs.size() < seen.size()) {
    fmt::print(stderr, "Resuming: {} of {} different answers are graded already.\n",
               seen.size() - jobs.size(), seen.size());
  }
  run_jobs(jobs, settings_.workers, label);
  return places;
}

const Standard& Assignment::standard_of(const Lesson& lesson) {
  if (const auto known = standards_.find(lesson.name); known != standards_.end()) {
    return known->second;
  }
  lesson.require_programs();
  if (settings_.builds) {
    build_parts(course_, lesson.name + "_checks", "what " + lesson.mention() + " needs")->finish();
    fmt::print(stderr, "Trying the starter and the solution of {}...\n", lesson.mention());
  }
  Conditions conditions{lesson, lesson_parts(course_, lesson), settings_.seed,
                        settings_.test_seconds, settings_.memory_bytes};
  std::vector<std::string> texts = {plain_source(read_file(lesson.starter()))};
  if (lesson.has_solution()) texts.push_back(plain_source(read_file(lesson.solution())));
  const std::vector<fs::path> places =
      attempt_all({{&conditions, &texts.front()}, {&conditions, &texts.back()}}, "");
  const Attempt starter = attempt_at(places.front());
  const Attempt reference = attempt_at(places.back());
  require_sound(starter, lesson.starter(), false);
  if (lesson.has_solution()) {
    require_sound(reference, lesson.solution(), true);
    conditions.seconds_after_excess =
        std::clamp(std::ceil(kPatienceAfterTimeout * reference.longest_test_seconds), 1.0,
                   settings_.test_seconds);
    conditions.memory_after_excess =
        std::min(std::bit_ceil(2 * reference.peak_bytes), settings_.memory_bytes);
  }
  const Rubric rubric = make_rubric(lesson, weights_of(lesson), starter, reference);
  for (const TestAttempt& test : reference.tests) conditions.tests.push_back(test.name);
  return standards_[lesson.name] = {conditions, rubric, reference};
}

void Assignment::grade_all(const std::vector<LessonGrade*>& grades) {
  std::vector<LessonGrade*> open;
  std::vector<Request> requests;
  for (LessonGrade* grade : grades) {
    if (grade->status != "not_graded") continue;
    open.push_back(grade);
    requests.push_back({&standard_of(grade->lesson).conditions, &grade->answer.text});
  }
  const std::vector<fs::path> places = attempt_all(requests, "Grading");
  for (std::size_t i = 0; i < open.size(); ++i) {
    score_attempt(*open[i], standard_of(open[i]->lesson).rubric, attempt_at(places[i]));
  }
}

}  // namespace warpwise::grader
