#include "runner/toolchain/library_stand_ins.hpp"

#include <cstdio>

#include "runner/system/error.hpp"
#include "runner/system/process.hpp"
#include "runner/system/text.hpp"
#include "runner/toolchain/optional_program.hpp"
#include "runner/toolchain/recipe.hpp"
#include "runner/toolchain/targets.hpp"

namespace warpwise::runner {
namespace {

constexpr OptionalProgram kCublasStandIn{"cublas", "the stand-in for cuBLAS"};

}  // namespace

std::unique_ptr<TargetBuild> build_parts(const Course& course, const std::string& recipe,
                                         const std::string& what) {
  if (fs::exists(course.build() / "recipes" / (recipe + ".txt"))) {
    const Recipe known(course.build(), recipe);
    if (known.has("lacks")) throw CommandError(kExitNotJudged, known.value("lacks"));
    if (known.has("stand_in")) provide_for_cublas(course);
  }
  return std::make_unique<TargetBuild>(course, recipe + "_parts", what);
}

void provide_for_cublas(const Course& course) {
  try {
    provide_libraries(course, kCublasStandIn);
  } catch (const CommandError& error) {
    if (*error.what()) throw;
    throw CommandError(kExitNotJudged, "the simulator needs the library Eigen for cuBLAS.");
  }
}

void try_to_provide_for_cublas(const Course& course) {
  const fs::path tried = own_build_folder() / ".tried_eigen";
  if (can_build(kCublasStandIn) || fs::exists(tried)) return;
  run_process({.arguments = {"bash", course.source() / "common/launcher/provide.sh",
                             own_build_folder(), kCublasStandIn.name}});
  write_file(tried, "");
}

void provide_if_it_was_missed(const Course& course, const std::vector<report::Finding>& findings) {
  for (const report::Finding& finding : findings) {
    if (finding.kind != "unsupported" || !contains(finding.message, "the library Eigen")) continue;
    provide_for_cublas(course);
    std::fputs("course: Eigen is there now. Run the same command again.\n", stderr);
    return;
  }
}

}  // namespace warpwise::runner
