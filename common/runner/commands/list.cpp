#include <fmt/format.h>

#include "runner/commands/command.hpp"
#include "runner/system/error.hpp"
#include "runner/views/course_view.hpp"

namespace warpwise::runner {
namespace {

class List : public Command {
 public:
  std::vector<Option> options() override { return {private_option(private_)}; }

  int run(const Course& plain) override {
    const Course course = plain.with_private(private_, /*for_reading=*/true);
    const Terminal terminal = Terminal::of(stdout);
    const Progress progress(course);
    fmt::print("{}\n{}", lesson_list(course, progress, progress.first_unfinished(), terminal),
               progress_bar(course, progress, terminal));
    return kExitPassed;
  }

 private:
  std::string private_;
};

const Registration<List> kList(40, "list",
                               "List the lessons, the practice problems and your progress");

}  // namespace
}  // namespace warpwise::runner
