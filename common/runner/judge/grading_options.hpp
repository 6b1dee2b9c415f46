/// @file
/// The options of `grade` and `autograder`. The course command parses them, so that help and wrong
/// usage need no grader, and hands them to the grader with words_of().
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "runner/catalog/course_options.hpp"
#include "runner/judge/judge.hpp"

namespace warpwise::runner {

/// What both commands take.
struct AssignmentOptions {
  std::vector<std::string> lessons;
  bool practice = false;
  std::string private_folder;
  std::int64_t seed = 0;
  std::int64_t test_seconds = static_cast<std::int64_t>(JudgeOptions().test_seconds);

  std::vector<Option> with_shared(std::vector<Option> own) {
    own.push_back({"--lessons", &lessons, "Such as 1-13,15,15a,coalescing", "LIST"});
    own.push_back({"--practice", &practice, "Add the practice problems of those lessons"});
    own.push_back(private_option(private_folder));
    own.push_back({"--seed", &seed, "For the tests' inputs, in place of a random one", "N"});
    own.push_back({"--timeout", &test_seconds, "Processor time for one test", "SECONDS"});
    return own;
  }
};

struct GradeOptions : AssignmentOptions {
  std::string folder;
  std::string csv;
  std::string json;
  std::string roster;
  std::string platform;
  std::string column;
  std::int64_t jobs = 0;
  bool fresh = false;
  bool allow_unconfined = false;

  std::vector<Option> options() {
    return with_shared(
        {{"DIR", &folder, "A platform's download, or a folder with an entry for each student"},
         {"--csv", &csv, "Write a row for each student. Default, without --json: grades.csv",
          "FILE"},
         {"--json", &json, "Write every test's result", "FILE"},
         {"--roster", &roster, "The class: a platform's gradebook export, or a list", "FILE"},
         {"--export", &platform, "Write what canvas, moodle or blackboard imports", "PLATFORM"},
         {"--column", &column, "The gradebook's column that --export fills", "NAME"},
         {"--jobs", &jobs, "Answers to grade at once. Default: one a core", "N"},
         {"--fresh", &fresh, "Draw a new seed instead of resuming"},
         {"--allow-unconfined", &allow_unconfined, "Go on where bubblewrap does not work"}});
  }
};

struct AutograderOptions : AssignmentOptions {
  std::string output;
  std::int64_t memory_megabytes = 768;
  std::int64_t minutes = 10;
  std::string visibility = "visible";

  std::vector<Option> options() {
    return with_shared(
        {{"-o,--output", &output, "The zip to upload to Gradescope", "F.zip"},
         {"--memory", &memory_megabytes, "The container's, as set on Gradescope", "MB"},
         {"--minutes", &minutes, "The autograder's time-out, as set on Gradescope", "N"},
         {"--visibility", &visibility,
          "Of the results: visible, hidden, after_due_date or after_published", "WHEN"}});
  }
};

}  // namespace warpwise::runner
