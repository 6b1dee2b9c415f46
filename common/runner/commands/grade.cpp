// The work is done by a program of its own, in common/grader.
#include "runner/commands/command.hpp"
#include "runner/commands/input_file.hpp"
#include "runner/commands/output_file.hpp"
#include "runner/judge/grading_options.hpp"
#include "runner/system/text.hpp"
#include "runner/toolchain/optional_program.hpp"

namespace warpwise::runner {
namespace {

[[noreturn]] void become_grader(const Course& course, const char* command,
                                const std::vector<Option>& options) {
  std::vector<std::string> words = words_of(options);
  words.insert(words.begin(), command);
  become_program(course, kGrader, words);
}

class Grade : public Command {
 public:
  std::vector<Option> options() override { return options_.options(); }

  int run(const Course& course) override {
    const std::string& folder = options_.folder;
    if (folder.empty()) throw CommandError(kExitUsage, "name the folder of submissions.");
    if (std::error_code error; !fs::is_directory(folder, error)) require_input_file(folder);
    check_gradebook_options();
    if (options_.csv.empty() && options_.json.empty()) options_.csv = "grades.csv";
    require_output_file("--csv", options_.csv);
    require_output_file("--json", options_.json);
    if (!options_.csv.empty() && !options_.json.empty() &&
        fs::absolute(options_.csv).lexically_normal() ==
            fs::absolute(options_.json).lexically_normal()) {
      throw CommandError(kExitUsage, "--csv and --json name the same file.");
    }
    if (options_.fresh && options_.seed > 0) {
      throw CommandError(kExitUsage, "give --fresh or --seed, not both.");
    }
    become_grader(course, "grade", options());
  }

 private:
  void check_gradebook_options() {
    std::string& platform = options_.platform;
    platform = lower_case(platform);
    if (!platform.empty() && platform != "canvas" && platform != "moodle" &&
        platform != "blackboard") {
      throw CommandError(kExitUsage, "--export takes canvas, moodle or blackboard.");
    }
    if (platform.empty() && !options_.column.empty()) {
      throw CommandError(kExitUsage, "--column needs --export.");
    }
    if (options_.roster.empty()) return;
    require_input_file(options_.roster);
    const bool has_default = options_.csv.empty() && options_.json.empty();
    for (const std::string& output : {has_default ? "grades.csv" : options_.csv, options_.json}) {
      if (std::error_code error; !fs::equivalent(output, options_.roster, error)) continue;
      throw CommandError(kExitUsage, "the grades would replace the roster " + options_.roster +
                                         ". Name another file with --csv or --json.");
    }
  }

  GradeOptions options_;
};

class Autograder : public Command {
 public:
  std::vector<Option> options() override { return options_.options(); }

  int run(const Course& course) override {
    if (options_.lessons.empty() || options_.output.empty()) {
      throw CommandError(kExitUsage,
                         "name the lessons and the zip, as in ./course autograder "
                         "--lessons 3-4 -o autograder.zip");
    }
    require_output_file("-o", options_.output);
    become_grader(course, "autograder", options());
  }

 private:
  AutograderOptions options_;
};

const Registration<Grade> kGrade(180, "grade", "Grade a folder of submissions");
const Registration<Autograder> kAutograder(190, "autograder", "Make an autograder for Gradescope");

}  // namespace
}  // namespace warpwise::runner
