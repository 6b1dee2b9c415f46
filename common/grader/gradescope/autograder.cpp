#include "grader/gradescope/autograder.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grader/gradescope/gradescope.hpp"
#include "grader/scoring/assignment.hpp"
#include "runner/system/error.hpp"
#include "runner/system/text.hpp"
#include "runner/toolchain/build_limits.hpp"
#include "runner/toolchain/recipe.hpp"

namespace warpwise::grader {
namespace {

constexpr std::int64_t kContainerStepMegabytes = 768;
// An answer may need more than the solution, and Gradescope's compiler is not ours.
constexpr double kMemoryMargin = 1.25;
// Half a core, which may be half as fast as this one.
constexpr double kGradescopeSlowness = 4;

void require_sensible(const AutograderOptions& options) {
  const std::vector<std::string> choices = {"visible", "hidden", "after_due_date",
                                            "after_published"};
  if (std::ranges::count(choices, options.visibility) == 0) {
    throw CommandError(kExitUsage, "--visibility takes one of " + join(choices, ", ") + ".");
  }
  if (options.memory_megabytes < 2 * kReservedMegabytes || options.memory_megabytes > 1'000'000) {
    throw CommandError(kExitUsage, "--memory takes megabytes, from 256 to 1000000.");
  }
}

// Tries every lesson here, so that a fault or a need shows now and not on Gradescope.
void fit_to_lessons(const Course& course, const std::vector<Lesson>& lessons, const fs::path& work,
                    AutograderOptions& options) {
  const Confinement confinement(course);
  const RecordBook book(work);
  Assignment assignment(course, lessons, confinement, book,
                        {.seed = options.seed,
                         .test_seconds = static_cast<double>(options.test_seconds),
                         .memory_bytes = kAnswerMemoryBytes,
                         .workers = std::min(usable_cores(), 2)});
  const std::int64_t given = options.memory_megabytes;
  double seconds = 0;
  for (const Lesson& lesson : lessons) {
    const Attempt& reference = assignment.standard_of(lesson).reference;
    seconds += reference.seconds;
    const std::size_t megabytes = reference.peak_bytes >> 20;
    fmt::print("{}: {:.1f} s of processor time and {} MiB, measured here.\n", lesson.name,
               reference.seconds, megabytes);
    const auto need = static_cast<std::int64_t>(kMemoryMargin * megabytes) + kReservedMegabytes;
    if (need <= given) continue;
    const std::int64_t size = (need / kContainerStepMegabytes + 1) * kContainerStepMegabytes;
    options.memory_megabytes = std::max(options.memory_megabytes, size);
    fmt::print(
        "Warning: {} needs more memory than {} MB. Give the container at least {} MB "
        "in Gradescope's Autograder Settings.\n",
        lesson.mention(), given, size);
  }
  const auto minutes = static_cast<std::int64_t>(kGradescopeSlowness * seconds / 60) + 2;
  if (minutes <= options.minutes) return;
  fmt::print(
      "Warning: on half a core these lessons may need {} minutes. Raise the time-out on "
      "Gradescope and give it here with --minutes, or split the assignment.\n",
      minutes);
}

}  // namespace

int make_autograder(const Course& plain, AutograderOptions options) {
  require_sensible(options);
  const Course course = plain.with_private(options.private_folder);
  const std::vector<Lesson> lessons = course.select(options.lessons, options.practice);
  if (options.seed == 0) options.seed = draw_seed();
  options.lessons.clear();
  for (const Lesson& lesson : lessons) options.lessons.push_back(lesson.name);

  const ScratchFolder work(course.build() / "scratch");
  fit_to_lessons(course, lessons, work.path() / "record", options);
  const fs::path tree = work.path() / "tree", zip = work.path() / "autograder.zip";
  fs::create_directory(tree);
  write_file(tree / "autograder.json", autograder_settings(options));
  Invocation assemble{
      .arguments = {"bash", course.source() / "common/grader/gradescope/assemble.sh",
                    Recipe(own_build_folder(), "grader").value("cmake"), zip,
                    course.private_folder()},
      .folder = tree,
      .streams = Streams::shown};
  for (const Lesson& lesson : lessons) assemble.arguments.push_back(lesson.folder());
  if (!run_process(assemble).succeeded())
    throw CommandError(kExitNotJudged, "the zip was not made.");

  const fs::path output = options.output;
  if (fs::is_regular_file(output) && !is_within(output, "/dev")) {
    const fs::path kept =
        keep_copy(course.state() / "kept", output.stem(), output.extension(), read_file(output));
    fmt::print("The earlier file is kept as {}.\n", shown_path(kept));
  }
  write_file(output, read_file(zip));
  fmt::print("Wrote {}, with the seed {}. It holds solutions: upload it, and do not hand it out.\n",
             options.output, options.seed);
  return kExitPassed;
}

}  // namespace warpwise::grader
