#include "runner/toolchain/program.hpp"

#include "runner/toolchain/building/compiler.hpp"
#include "runner/toolchain/building/linker.hpp"
#include "runner/toolchain/compile_advice.hpp"
#include "runner/toolchain/library_stand_ins.hpp"
#include "runner/toolchain/simulator_environment.hpp"

namespace warpwise::runner {

Program::Program(const Course& course, const ProgramRequest& request)
    : build_(course.build()), scratch_(course.build() / "scratch"), stand_ins_(scratch_.path()) {
  if (!request.parts_are_built) build_parts(course, request.recipe, request.what);
  const Recipe recipe(build_, request.recipe);
  Tools tools(build_, scratch_.path(), request);
  Linker linker(recipe, tools);
  try {
    linker.link(compile_sources(request, recipe, tools, stand_ins_), request);
  } catch (const BuildFailed& failed) {
    failure_ = recipe.has("whole_program") ? with_program_advice(failed.finding) : failed.finding;
  }
  nvcc_ = tools.toolchain().value("nvcc");
  library_folders_ = request.library_folders;
  build_output_ = tools.output();
  redefined_functions_ = linker.redefined_functions();
}

Invocation Program::on_simulator(const std::string& profile) const {
  Invocation program{.arguments = {scratch_.path() / kExecutable}};
  for (const fs::path& folder : library_folders_)
    program.environment.prepend("LD_LIBRARY_PATH", folder);
  use_simulator(program.environment, build_, profile);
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
