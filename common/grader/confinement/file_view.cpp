#include "grader/confinement/file_view.hpp"

#include <algorithm>
#include <map>

#include "runner/system/environment.hpp"
#include "runner/system/text.hpp"
#include "runner/toolchain/recipe.hpp"
#include "runner/toolchain/simulator_environment.hpp"

namespace warpwise::grader {
namespace {

fs::path plain_path(const fs::path& path) { return (path / "").lexically_normal().parent_path(); }

// A prefix such as ~ or ~/.local holds much besides the tool.
void show_prefix(FileView& view, const fs::path& prefix) {
  const fs::path home = variable("HOME");
  if (prefix.has_relative_path() && !is_within(home, prefix) && prefix != home / ".local") {
    view.shown.push_back(prefix);
    return;
  }
  for (const char* part : {"bin", "include", "lib", "lib64", "libexec"}) {
    view.shown.push_back(prefix / part);
  }
}

bool belongs_to_course(const Course& course, const fs::path& path) {
  const fs::path conda = variable("CONDA_PREFIX");
  if (conda.filename() == ".toolchain" && is_within(path, conda)) return false;
  return is_within(path, course.source()) || is_within(path, own_build_folder()) ||
         is_within(path, course.private_folder());
}

// A lesson's folder also holds hints, and perhaps the instructor's own answer.
void add_headers(std::vector<fs::path>& parts, const fs::path& folder) {
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(folder, error)) {
    for (const char* extension : {".hpp", ".h", ".cuh"}) {
      if (entry.path().extension() == extension) parts.push_back(entry.path());
    }
  }
}

}  // namespace

FileView toolchain_view(const Course& course) {
  FileView view{
      .shown = {"/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache",
                "/etc/ld.so.conf", "/etc/ld.so.conf.d", "/etc/octave.conf"},
      .hidden = {course.root(), course.source(), own_build_folder()}};
  if (!course.private_folder().empty()) view.hidden.push_back(course.private_folder());
  const Recipe toolchain(own_build_folder(), "toolchain");
  const Recipe grader(own_build_folder(), "grader");
  std::vector<std::string> tools = {toolchain.value("nvcc"), toolchain.value("linker"),
                                    toolchain.value("nm")};
  for (const std::string& flag : toolchain.values("nvcc")) {
    if (flag.starts_with("-ccbin=/")) tools.push_back(flag.substr(flag.find('/')));
  }
  for (const fs::path tool : tools) {
    show_prefix(view, tool.parent_path().parent_path());
    show_prefix(view, fs::weakly_canonical(tool).parent_path().parent_path());
  }
  // The libraries that the launcher installed because the system lacks them.
  if (const fs::path supplement = own_build_folder() / "supplement"; fs::exists(supplement)) {
    view.shown.push_back(fs::canonical(supplement));
  }
  for (const char* program : {"confine", "unpack"}) view.shown.emplace_back(grader.value(program));
  // Those programs load the libraries by other names, and with them the ones that they need.
  for (const fs::path library : grader.values("library")) {
    view.shown.push_back(library.parent_path());
  }
  return view;
}

std::vector<fs::path> lesson_parts(const Course& course, const Lesson& lesson) {
  const Recipe recipe(course.build(), lesson.name + "_checks");
  std::vector<fs::path> parts = {course.build() / "lib" / "libwarpwise_simulator.so"};
  for (const std::string& name : recipe.values("stand_in")) {
    parts.push_back(stand_in_libraries(course.build()) / name);
  }
  for (const std::string& name : recipe.values("include")) {
    const fs::path folder = plain_path(name);
    if (!belongs_to_course(course, fs::weakly_canonical(folder))) {
      parts.push_back(folder);
      continue;
    }
    add_headers(parts, folder);
    add_headers(parts, folder / "support");
  }
  for (const char* key : {"link", "answer_link", "tests_link"}) {
    for (const std::string& name : recipe.values(key)) {
      if (!name.starts_with('/')) continue;
      const fs::path item = plain_path(name);
      // A shared library is loaded by another of its names.
      const bool has_aliases =
          contains(item.filename().string(), ".so") && !belongs_to_course(course, item);
      parts.push_back(has_aliases ? item.parent_path() : item);
    }
  }
  for (const std::string& folder : recipe.values("reads")) {
    for (const auto& entry : fs::recursive_directory_iterator(folder)) {
      if (entry.is_symlink() || !entry.is_directory()) parts.push_back(entry.path());
    }
  }
  std::sort(parts.begin(), parts.end());
  return parts;
}

std::vector<std::string> mount_options(const FileView& view, const fs::path& writable) {
  // In the order of their names, so that a folder comes before what is in it.
  std::map<fs::path, bool> is_shown;
  std::error_code error;
  for (const fs::path& path : view.shown) {
    if (fs::exists(path, error)) is_shown[path] = is_shown[fs::canonical(path)] = true;
  }
  for (const fs::path& path : view.hidden) {
    if (fs::is_directory(path, error)) is_shown[fs::canonical(path)] = false;
  }

  std::vector<std::string> options;
  std::vector<std::string> sealed = {"/dev", "/"};
  std::vector<std::pair<fs::path, bool>> mounts;
  for (const auto& [path, wanted] : is_shown) {
    bool visible = false;
    for (const auto& [folder, shown] : mounts) {
      if (is_within(path, folder)) visible = shown;
    }
    if (visible == wanted) continue;
    mounts.emplace_back(path, wanted);
    if (wanted) {
      // Left to make the folders above itself, bubblewrap closes them to other users.
      options.insert(options.end(), {"--dir", path.parent_path(), "--ro-bind", path, path});
    } else {
      options.insert(options.end(), {"--tmpfs", path});
      sealed.insert(sealed.begin(), path);
    }
  }
  options.insert(options.begin(), {"--proc", "/proc", "--dev", "/dev"});
  options.insert(options.end(), {"--dir", writable.parent_path(), "--bind", writable, writable});
  for (const std::string& folder : sealed) options.insert(options.end(), {"--remount-ro", folder});
  return options;
}

}  // namespace warpwise::grader
