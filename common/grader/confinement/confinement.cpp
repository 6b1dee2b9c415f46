#include "grader/confinement/confinement.hpp"

#include <fmt/format.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <cstdlib>

#include "grader/confinement/bubblewrap_advice.hpp"
#include "runner/system/error.hpp"
#include "runner/system/text.hpp"
#include "runner/toolchain/recipe.hpp"

namespace warpwise::grader {
namespace {

// bwrap starts a first process for the new namespace, which starts the program.
constexpr int kDepthBelowBubblewrap = 3;

// The instructor's other variables may hold secrets.
constexpr const char* kPassedVariables[] = {
    "PATH=",         "LD_LIBRARY_PATH=", "LD_PRELOAD=",          "LC_ALL=",
    "NVCC_",         "CONDA_PREFIX=",    "CONDA_BUILD_SYSROOT=", "CPATH=",
    "LIBRARY_PATH=", "OCTAVE_",          "GTEST_FILTER=",        "WARPWISE_"};

Limits with_defaults(Limits limits) {
  if (limits.cpu_seconds == 0) limits.cpu_seconds = 10;
  if (limits.memory_bytes == 0) limits.memory_bytes = 512 * kMebibyte;
  if (limits.output_bytes == 0) limits.output_bytes = 32 * kMebibyte;
  if (limits.processes == 0) limits.processes = 64;
  if (limits.disk_bytes == 0) limits.disk_bytes = 256 * kMebibyte;
  // Sleep is charged like work, so this is reached only on a machine that has all but stopped.
  limits.wall_seconds = 300 + 30 * limits.cpu_seconds;
  return limits;
}

// Nobody's account, and another for each worker: RLIMIT_NPROC counts by user, and spares root.
uid_t unused_user() {
  static const bool has_all_users =
      contains(try_read_file("/proc/self/uid_map").value_or(""), "4294967295");
  return has_all_users ? 0x70000000 + getpid() : 60001 + getpid() % 5000;
}

// Before Linux 5.14, RLIMIT_NPROC also counts the user's processes outside the namespace.
bool namespaces_count_their_own_processes() {
  utsname system{};
  uname(&system);
  char* rest = nullptr;
  const long major = std::strtol(system.release, &rest, 10);
  return major > 5 || (major == 5 && std::strtol(rest + 1, nullptr, 10) >= 14);
}

void lend_folder(const fs::path& folder) {
  std::vector<fs::path> paths(fs::directory_iterator(folder), {});
  paths.push_back(folder);
  for (const fs::path& path : paths) {
    if (lchown(path.c_str(), unused_user(), unused_user()) != 0) {
      throw CommandError(kExitNotJudged, "cannot give " + path.string() + " to another user.");
    }
  }
}

// So that what the program left can be read and removed, whatever modes it chose.
void reclaim_folder(const fs::path& folder) {
  std::error_code error;
  fs::permissions(folder, fs::perms::owner_all, error);
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    if (entry->is_symlink(error)) continue;
    fs::permissions(entry->path(), fs::perms::owner_all, fs::perm_options::add, error);
  }
}

}  // namespace

Confinement::Confinement(const Course& course, const std::vector<fs::path>& hidden)
    : view_(toolchain_view(course)),
      confine_program_(Recipe(own_build_folder(), "grader").value("confine")) {
  view_.hidden.insert(view_.hidden.end(), hidden.begin(), hidden.end());
  for (const bool bubblewrap : {true, false}) {
    for (const bool own_user : {true, false}) {
      bubblewrap_ = bubblewrap;
      own_user_ = own_user;
      if ((!own_user || geteuid() == 0) && works(course)) return;
    }
  }
  throw CommandError(kExitNotJudged,
                     "nvcc or the unpacker does not start under the grader's limits. " + obstacle_ +
                         "\n./course doctor examines the toolchain.");
}

bool Confinement::works(const Course& course) {
  const ScratchFolder folder(course.build() / "scratch");
  const fs::path header = course.source() / "common/support/cuda_check.hpp";
  const std::string nvcc = Recipe(own_build_folder(), "toolchain").value("nvcc");
  const std::string unpack = Recipe(own_build_folder(), "grader").value("unpack");
  const char* probe = R"({ "$0" --version && "$1" --version; } >probe <"$2")";
  ProcessResult result;
  try {
    result = run({.invocation = {.arguments = {"sh", "-c", probe, nvcc, unpack, header},
                                 .folder = folder.path()},
                  .shown = {header}})
                 .process;
  } catch (const CommandError& error) {
    result.exit_status = 1;
    result.errors = contains(error.what(), "start bwrap") ? kNoBubblewrap : error.what();
  }
  if (!result.succeeded()) {
    if (bubblewrap_) obstacle_ = clip(printable(trim(result.errors)), 300);
    return false;
  }
  std::vector<std::string> means;
  if (bubblewrap_) means.emplace_back("bubblewrap");
  if (own_user_) means.emplace_back("user");
  for (const char* name : {"landlock", "seccomp"}) {
    if (contains(result.output, name)) means.emplace_back(name);
  }
  means_ = means.empty() ? "none" : join(means, "+");
  return true;
}

std::string Confinement::shortfall() const {
  if (bubblewrap_) return "";
  std::string text = "Bubblewrap does not work here: " + obstacle_;
  text += own_user_ ? "\nWithout it, students' code runs as an unprivileged user."
                    : "\nWithout it, students' code runs as you.";
  if (contains(means_, "landlock")) {
    text += " Landlock lets it open only the system's and the toolchain's files.";
  } else {
    text +=
        " It can read and change all that this user can, which may include solutions and "
        "other submissions.";
  }
  return text + (contains(means_, "seccomp") ? " It cannot open a network socket."
                                             : " It can use the network.");
}

void Confinement::require_bubblewrap(bool allowed) const {
  if (bubblewrap_) return;
  if (!allowed) {
    throw CommandError(kExitNotJudged,
                       "cannot confine students' code. " + shortfall() + "\n\n" +
                           bubblewrap_advice(obstacle_) +
                           "\n\nOr go on without bubblewrap, with --allow-unconfined. "
                           "docs/grading.md says what that risks.");
  }
  fmt::print(stderr, "Warning: {}\n", shortfall());
}

std::vector<std::string> Confinement::bubblewrap_command(const ConfinedRun& run) const {
  std::vector<std::string> command = {
      "bwrap",         "--die-with-parent", "--unshare-pid", "--unshare-net",
      "--unshare-ipc", "--unshare-uts",     "--chdir",       "/"};
  if (geteuid() == 0) command.insert(command.end(), {"--cap-drop", "ALL"});
  if (own_user_) {
    command.insert(command.end(), {"--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"});
  } else {
    command.emplace_back("--unshare-user");
  }
  FileView view = view_;
  view.shown.insert(view.shown.end(), run.shown.begin(), run.shown.end());
  const std::vector<std::string> mounts = mount_options(view, run.invocation.folder);
  command.insert(command.end(), mounts.begin(), mounts.end());
  return command;
}

std::vector<std::string> Confinement::confine_command(const ConfinedRun& run) const {
  std::vector<std::string> command = {confine_program_};
  const auto add = [&](const char* option, const auto& value) {
    command.insert(command.end(), {option, fmt::format("{}", value)});
  };
  const std::string folder = run.invocation.folder;
  // The kernel's limits lie beyond the meter's, which can say what happened.
  if (own_user_) add("--user", unused_user());
  if (own_user_ || (bubblewrap_ && namespaces_count_their_own_processes())) {
    add("--processes", 2 * run.limits.processes);
  }
  add("--seconds", std::lround(run.limits.cpu_seconds) + 5);
  add("--file-bytes", 2 * run.limits.disk_bytes);
  add("--folder", folder);
  add("--report", means_.empty() ? 1 : 0);
  for (const std::string& entry : run.invocation.environment.entries()) {
    if (std::ranges::any_of(kPassedVariables, [&](auto name) { return entry.starts_with(name); })) {
      add("--set", entry);
    }
  }
  for (const std::string& entry : {"TMPDIR=" + folder, "HOME=" + folder}) add("--set", entry);
  // Each would start a thread for each core.
  for (const char* entry : {"OPENBLAS_NUM_THREADS=1", "WARPWISE_THREADS=1"}) add("--set", entry);
  if (!bubblewrap_) {
    for (const auto& paths : {view_.shown, run.shown, {"/proc", "/dev/urandom", "/dev/zero"}}) {
      for (const fs::path& path : paths) add("--read", path.string());
    }
    add("--write", folder);
    add("--write", "/dev/null");
  }
  command.emplace_back("--");
  return command;
}

ConfinedResult Confinement::run(ConfinedRun run) const {
  run.limits = with_defaults(run.limits);
  Invocation outer{.folder = run.invocation.folder, .input = run.invocation.input};
  for (const auto& words : {bubblewrap_ ? bubblewrap_command(run) : std::vector<std::string>(),
                            confine_command(run), run.invocation.arguments}) {
    outer.arguments.insert(outer.arguments.end(), words.begin(), words.end());
  }
  outer.environment.unset_starting_with("");
  if (own_user_) lend_folder(outer.folder);

  ConfinedResult result{.limits = run.limits};
  {
    ProcessFamily family(run.limits, outer.folder, bubblewrap_ ? kDepthBelowBubblewrap : 1);
    result.process = run_process(outer, run.limits, run.on_record, &family);
    result.usage = family.usage();
  }
  ProcessResult& process = result.process;
  // Bubblewrap reports a signal as a shell does.
  if (process.exit_status > 128 && process.exit_status < 128 + SIGRTMIN) {
    process.signal = process.exit_status - 128;
  }
  reclaim_folder(outer.folder);
  // A program may be quicker than the meter, and its result must not depend on that.
  if (process.stop == Stop::none &&
      (process.signal == SIGXFSZ || !fits_on_disk(outer.folder, run.limits.disk_bytes))) {
    process.stop = Stop::disk;
  }
  return result;
}

}  // namespace warpwise::grader
