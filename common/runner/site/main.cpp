// Usage: course-site [--strict on] [--sheet FILE]...   as the course command starts it
// The files are the style sheets of the theme.
#include <fmt/format.h>

#include <algorithm>

#include "runner/site/book.hpp"
#include "runner/site/site_links.hpp"
#include "runner/system/error.hpp"
#include "runner/system/interruption.hpp"
#include "runner/system/option.hpp"
#include "runner/system/process.hpp"
#include "runner/system/text.hpp"
#include "runner/toolchain/locate.hpp"
#include "runner/views/markup.hpp"

namespace warpwise::runner {
namespace {

class SiteBuilder {
 public:
  explicit SiteBuilder(bool strict) : strict_(strict) {}

  int build(const Course& course, const std::vector<std::string>& theme) {
    // The configuration in docs/site names this folder.
    const fs::path folder = course.root() / "build" / "docs";
    const fs::path site = folder / "html";
    fs::create_directories(folder.parent_path());
    const Descriptor lock = lock_file(folder.parent_path() / "docs.lock");
    fs::remove_all(folder);
    fs::create_directories(site);
    fs::create_directories(folder / "pages");
    stage_settings(course.source() / "docs" / "site", theme, folder / "settings");

    html::Book book(course);
    book.stage(folder / "pages", site);
    add_problems(book.problems());
    run_doxygen(course, "Doxyfile");
    book.finish(site);
    if (strict_) {
      check_contracts(course);
      add_problems(html::broken_links(site));
    }

    for (const std::string& problem : problems_) fmt::print(stderr, "{}\n", printable(problem));
    if (theme.empty()) {
      fmt::print(stderr,
                 "The site has Doxygen's plain look, because its theme is not installed.\n"
                 "  Debian, Ubuntu: sudo apt install doxygen-awesome-css\n"
                 "  Elsewhere: unpack a release of doxygen-awesome-css and add --theme FOLDER\n");
    }
    if (strict_ && !problems_.empty()) {
      throw CommandError(kExitNotYet, "the documentation has the faults above.");
    }
    fmt::print("Open this in a browser:\n  file://{}\n",
               html::url_of((site / "index.html").string()));
    return kExitPassed;
  }

 private:
  // With everything under one relative path, nothing in a Doxyfile needs quoting.
  static void stage_settings(const fs::path& from, const std::vector<std::string>& theme,
                             const fs::path& to) {
    fs::copy(from, to);
    std::string sheets;
    for (const std::string& sheet : theme) sheets += read_file(sheet);
    if (theme.empty()) sheets = read_file(from / "plain.css");
    write_file(to / "theme.css", sheets);

    const std::string known = run_process({.arguments = {"doxygen", "-s", "-g", "-"}}).output;
    std::string newer;
    for (const std::string& line : split_lines(read_file(from / "Doxyfile.newer"))) {
      const std::string name = line.substr(0, line.find(' '));
      if (contains(known, '\n' + name + ' ')) newer += line + '\n';
    }
    write_file(to / "Doxyfile.newer", newer);
  }

  void run_doxygen(const Course& course, const std::string& settings) {
    const ProcessResult result = run_process(
        {.arguments = {"doxygen", "build/docs/settings/" + settings}, .folder = course.root()});
    if (!result.succeeded()) {
      throw CommandError(kExitNotJudged, "Doxygen failed.\n" + trim(result.errors));
    }
    add_problems(split_lines(trim(replace_all(result.errors, course.root().string() + '/', ""))));
  }

  void check_contracts(const Course& course) {
    run_doxygen(course, "Doxyfile.contracts");
    std::vector<fs::path> headers = html::files_in(course.root() / "common" / "support", ".hpp");
    for (const Lesson& lesson : course.exercises()) headers.push_back(lesson.contract());
    // Doxygen passes over the functions of an undocumented file in silence.
    for (const fs::path& header : headers) {
      if (contains(read_file(header), "@file")) continue;
      problems_.push_back(course.from_root(header) + ":1: the file has no @file comment.");
    }
  }

  void add_problems(const std::vector<std::string>& found) {
    for (const std::string& problem : found) {
      if (std::find(problems_.begin(), problems_.end(), problem) != problems_.end()) continue;
      problems_.push_back(problem);
    }
  }

  bool strict_;
  std::vector<std::string> problems_;
};

int start_site_builder(const std::vector<std::string>& words) {
  std::vector<std::string> sheets;
  bool strict = false;
  read_words({{"--strict", &strict}, {"--sheet", &sheets}}, words);
  return SiteBuilder(strict).build(locate_course(), sheets);
}

}  // namespace
}  // namespace warpwise::runner

int main(int argc, char** argv) {
  using namespace warpwise::runner;
  defer_interruptions();
  try {
    return start_site_builder({argv + 1, argv + argc});
  } catch (const Interrupted& interruption) {
    end_by(interruption);
  } catch (const std::exception& error) {
    return report_error(error);
  }
}
