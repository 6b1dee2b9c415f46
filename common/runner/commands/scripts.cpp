// Subcommands that are scripts, because they must also work when the runner cannot be built.
#include "runner/commands/command.hpp"
#include "runner/system/process.hpp"

namespace warpwise::runner {
namespace {

class Script : public Command {
 public:
  explicit Script(const char* file) : file_(file) {}

  std::vector<std::string>* unparsed_words() override { return &arguments_; }

  int run(const Course& course) override {
    Invocation script{.arguments = {"bash", course.source() / file_},
                      .streams = Streams::interactive};
    script.arguments.insert(script.arguments.end(), arguments_.begin(), arguments_.end());
    return run_process(script).exit_status;
  }

 private:
  const char* file_;
  std::vector<std::string> arguments_;
};

struct Doctor : Script {
  Doctor() : Script("common/launcher/doctor.sh") {}
};

struct Init : Script {
  Init() : Script("common/handout/init.sh") {}
};

struct Update : Script {
  Update() : Script("common/update/update.sh") {}
};

const Registration<Doctor> kDoctor(90, "doctor", "Examine toolchain, driver and GPU");
const Registration<Update> kUpdate(95, "update", "Take a newer release; your answers stay");
const Registration<Init> kInit(110, "init", "Make a working copy for students, or update one");

}  // namespace
}  // namespace warpwise::runner
