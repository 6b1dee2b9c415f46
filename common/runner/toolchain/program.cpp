#include "runner/toolchain/program.hpp"

#include "runner/toolchain/building/compiler.hpp"
#include "runner/toolchain/building/linker.hpp"
#include "runner/toolchain/compile_advice.hpp"
#include "runner/toolchain/targets.hpp"

namespace warpwise::runner {
namespace {

constexpr const char* kSimulatorLibrary = "libwarpwise_simulator.so";

}  // namespace

Program::Program(const Course& course, const ProgramRequest& request)
    : build_(course.build()), scratch_(course.build() / "scratch"), stand_ins_(scratch_.path()) {
  if (!request.parts_are_built) build_target(course, request.recipe + "_parts", request.what);
  const Recipe recipe(build_, request.recipe);
  Tools tools(build_, scratch_.path(), request);
  Linker linker(recipe, tools);
  try {
    linker.link(compile_sources(request, recipe, tools, stand_ins_), request);
  } catch (const BuildFailed& failed) {
    failure_ = recipe.has("whole_program") ? with_program_advice(failed.finding) : failed.finding;
  }
  nvcc_ = tools.toolchain().value("nvcc");
  build_output_ = tools.output();
  redefined_functions_ = linker.redefined_functions();
}

Invocation Program::on_simulator(const std::string& profile) const {
  Invocation program{.arguments = {scratch_.path() / kExecutable}};
  program.environment.set("WARPWISE_DEVICE", profile);
  // LD_PRELOAD splits at spaces, so it gets the bare name and LD_LIBRARY_PATH the folder.
  program.environment.prepend("LD_PRELOAD", kSimulatorLibrary);
  program.environment.prepend("LD_LIBRARY_PATH", build_ / "lib");
  program.environment.prepend("PATH", nvcc_.parent_path());
  return program;
}

Invocation Program::on_gpu() const {
  Invocation program{.arguments = {scratch_.path() / kExecutable}};
  program.environment.set("WARPWISE_DEVICE", "gpu");
  return program;
}

std::optional<report::Record> Program::parse_record(std::string_view line) const {
  std::vector<report::Record> records = report::parse_records(line);
  if (records.empty()) return std::nullopt;
  stand_ins_.restore_paths(records.front());
  return std::move(records.front());
}

}  // namespace warpwise::runner
