#include "runner/toolchain/targets.hpp"

#include <chrono>
#include <thread>

#include "runner/system/error.hpp"
#include "runner/system/interruption.hpp"

namespace warpwise::runner {

TargetBuild::TargetBuild(const Course& course, const std::string& target, const std::string& what)
    : child_({.arguments = {"bash", course.source() / "common/launcher/build.sh", course.build(),
                            what, target},
              .streams = Streams::shown},
             {}) {}

void TargetBuild::finish() {
  while (!child_.poll_status()) {
    throw_if_interrupted();
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  throw_if_interrupted();
  if (child_.poll_status() != 0) throw CommandError(kExitNotJudged, "");
}

}  // namespace warpwise::runner
