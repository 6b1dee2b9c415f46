#include <fmt/format.h>

#include "runner/catalog/progress.hpp"
#include "runner/commands/command.hpp"
#include "runner/commands/output_file.hpp"
#include "runner/system/process.hpp"
#include "runner/system/text.hpp"
#include "runner/toolchain/recipe.hpp"

namespace warpwise::runner {
namespace {

bool was_attempted(const Lesson& lesson) {
  const std::optional<std::string> answer = try_read_file(lesson.exercise());
  return answer &&
         split_lines(*answer) != split_lines(try_read_file(lesson.starter()).value_or(""));
}

// What a student should know about an answer before handing it in.
const char* state_of_answer(const Lesson& lesson, Standing standing) {
  if (standing == Standing::passed) return "passed";
  if (standing == Standing::stale) return "changed since it passed";
  return was_attempted(lesson) ? "not passed yet" : "not started";
}

class Pack : public Command {
 public:
  std::vector<Option> options() override {
    return {{"-o,--output", &output_, "The zip to write. Default: submission.zip", "F.zip"}};
  }

  int run(const Course& course) override {
    if (!lower_case(output_).ends_with(".zip")) {
      throw CommandError(kExitUsage, "the name of the archive must end in .zip.");
    }
    require_output_file("--output", output_);
    const ScratchFolder scratch(course.build() / "scratch");
    const std::vector<std::string> files = collect_answers(course, scratch.path());
    if (files.empty()) throw CommandError(kExitNotJudged, "there is no exercise.cu to hand in.");
    const std::string archive = zip(course, scratch.path(), files);
    if (fs::is_regular_file(output_)) {
      const fs::path copy =
          keep_copy(course.state() / "kept", "submission", ".zip", read_file(output_));
      fmt::print("\nThe earlier archive is kept as {}", shown_path(copy));
    }
    write_file(output_, archive);
    fmt::print("\nHand in {}\n", shown_path(fs::absolute(output_)));
    return kExitPassed;
  }

 private:
  // Copies, so that the archive holds the text even where the exercise is a link.
  static std::vector<std::string> collect_answers(const Course& course, const fs::path& folder) {
    const Progress progress(course);
    std::vector<std::string> files;
    for (const Lesson& lesson : course.exercises()) {
      if (lesson.is_practice() && !was_attempted(lesson)) continue;
      const char* state = "MISSING, so it is not in the archive";
      if (fs::exists(lesson.exercise())) {
        const std::string answer = read_file(lesson.exercise());
        files.push_back("lessons/" + lesson.folder() + "/exercise.cu");
        fs::create_directories((folder / files.back()).parent_path());
        write_file(folder / files.back(), answer);
        state = state_of_answer(lesson, progress.standing(lesson));
      }
      fmt::print("  {:24} {}\n", lesson.name, state);
    }
    return files;
  }

  static std::string zip(const Course& course, const fs::path& folder,
                         const std::vector<std::string>& files) {
    fs::path cmake = Recipe(course.build(), "toolchain").value("ctest");
    cmake.replace_filename("cmake");
    Invocation tar{.arguments = {cmake, "-E", "tar", "cf", "answers.zip", "--format=zip"},
                   .folder = folder};
    tar.arguments.insert(tar.arguments.end(), files.begin(), files.end());
    if (const ProcessResult result = run_process(tar); !result.succeeded()) {
      throw CommandError(kExitNotJudged,
                         "CMake could not make the archive.\n" + trim(result.errors));
    }
    return read_file(folder / "answers.zip");
  }

  std::string output_ = "submission.zip";
};

const Registration<Pack> kPack(80, "pack", "Make the zip of your exercises, to hand in");

}  // namespace
}  // namespace warpwise::runner
