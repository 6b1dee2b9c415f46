#include <fmt/format.h>

#include "runner/commands/command.hpp"
#include "runner/commands/simulator_options.hpp"
#include "runner/judge/judge.hpp"
#include "runner/system/text.hpp"
#include "runner/toolchain/library_stand_ins.hpp"
#include "runner/toolchain/simulator_environment.hpp"
#include "runner/toolchain/targets.hpp"

namespace warpwise::runner {
namespace {

// The launcher has saved them. The course's own tools are found only if the caller has none.
void use_callers_variables(Environment& environment) {
  const std::string callers_path = variable("WARPWISE_CALLERS_PATH");
  if (callers_path.empty()) return;
  environment.restore_saved("WARPWISE_CALLERS_");
  environment.set("PATH", callers_path + ':' + variable("PATH"));
}

class Exec : public Command {
 public:
  std::vector<Option> options() override {
    std::vector<Option> options = {{"COMMAND", &misplaced_, "Follows --, with its arguments"}};
    simulator_.add_to(options);
    return options;
  }

  std::vector<std::string>* words_after_dashes() override { return &command_; }

  int run(const Course& course) override {
    simulator_.validate();
    require_command();
    if (simulator_.device.empty()) simulator_.device = kDefaultProfile;
    try_to_provide_for_cublas(course);
    build_target(course, "warpwise_stand_ins", "the simulator");
    Invocation call{.arguments = command_, .descendants_report = true, .is_on_its_own_path = true};
    use_callers_variables(call.environment);
    use_simulator(call.environment, course.build(), simulator_.device);
    redirect_static_runtime(call.environment, course.build());
    const Simulation simulation = simulator_.run(call, parse_record);
    if (!simulation.used_device) {
      fmt::print(stderr, "course: no kernel or copy ran on the simulator, so none was checked.\n");
    }
    simulator_.write_files(course, simulation, {.title = join(command_, " ")});
    provide_if_it_was_missed(course, simulation.report.findings);
    return simulation.exit_status;
  }

 private:
  void require_command() const {
    if (command_.empty() || !misplaced_.empty()) {
      throw CommandError(kExitUsage,
                         "write -- and then the command, as in ./course exec -- ./my_program");
    }
    const std::string& name = command_[0];
    if (is_runnable(name)) return;
    std::string why = "there is no such program";
    if (std::error_code error; name.ends_with(".cu")) {
      why = "it is a source file. ./course sim compiles one and runs it";
    } else if (fs::exists(name, error)) {
      why = is_runnable("./" + name) ? "a program in this folder is written ./" + name
                                     : "it is not executable";
    }
    throw CommandError(kExitUsage, printable(fmt::format("cannot run \"{}\": {}.", name, why)));
  }

  SimulatorOptions simulator_;
  std::vector<std::string> command_;
  std::vector<std::string> misplaced_;
};

const Registration<Exec> kExec(105, "exec",
                               "Run a program that you built, or its tests, on the simulator");

}  // namespace
}  // namespace warpwise::runner
