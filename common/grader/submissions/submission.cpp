#include "grader/submissions/submission.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "grader/submissions/archive.hpp"
#include "grader/submissions/entry_name.hpp"
#include "grader/submissions/exercise_signs.hpp"
#include "runner/system/text.hpp"

namespace warpwise::grader {
namespace {

constexpr std::size_t kLargestExercise = kMebibyte;
constexpr std::size_t kMostExerciseFiles = 500;
constexpr std::size_t kMostOthers = 6;
constexpr int kMostEntries = 100'000;
constexpr int kDeepestFolder = 20;
constexpr int kMostArchives = 40;
constexpr int kDeepestArchive = 2;

// A whole checkout is often handed in. build/scratch has copies of earlier answers, and the
// project's own tests have sample submissions and programs that are named after topics.
bool is_worth_a_look(const fs::path& path) {
  const auto is_skipped = [](const fs::path& part) { return is_litter(part); };
  const auto is_inside = [&](const char* folder) { return contains("/" + path.string(), folder); };
  return std::none_of(path.begin(), path.end(), is_skipped) &&
         std::ranges::none_of(
             std::array{"/build/scratch/", "/tests/bench/", "/tests/release/", "/tests/simulator/"},
             is_inside);
}

class Collector {
 public:
  Collector(const Course& course, const Confinement& confinement)
      : course_(course), confinement_(confinement) {}

  void add_entry(const fs::path& entry) {
    const std::string name = submission_.entries.emplace_back(entry.filename());
    std::error_code error;
    if (fs::is_directory(entry, error)) {
      add_folder(entry, name, "", 0);
    } else if (!fs::is_regular_file(entry, error)) {
      add_problem(name, "is not a file");
    } else if (!archive_extension(name).empty()) {
      add_archive(entry, name, "", 1);
    } else if (is_cuda_name(name)) {
      // An assignment's title or a student's name says nothing about the lesson.
      const std::optional<EntryName> parsed = parse_entry_name(name);
      add_file(entry, name, parsed && is_cuda_name(parsed->file) ? parsed->file : name).alone =
          true;
    } else {
      add_other(name);
    }
  }

  Submission take() {
    std::ranges::sort(submission_.files, {}, &HandedFile::shown);
    for (HandedFile& file : submission_.files) {
      file.number = number_answered(course_.exercises(), file);
    }
    return std::move(submission_);
  }

 private:
  bool could_be_exercise(const fs::path& path) const {
    return is_exercise_name(course_.exercises(), path.filename());
  }

  void add_problem(const std::string& shown, const std::string& problem) {
    if (submission_.problems.size() >= kMostOthers) return;
    submission_.problems.push_back(fmt::format("{} {}.", clip(printable(shown), 200), problem));
  }

  void add_other(const std::string& shown) {
    if (submission_.others.size() >= kMostOthers) return;
    submission_.others.push_back(clip(printable(shown), 100));
  }

  HandedFile& add_file(const fs::path& file, const std::string& shown, const fs::path& path) {
    HandedFile& handed =
        submission_.files.emplace_back(HandedFile{clip(printable(shown), 200), path});
    handed.entry = submission_.entries.back();
    std::error_code error;
    if (file.empty()) {
      handed.problem = "is a link or a device, not a file";
    } else if (fs::file_size(file, error) > kLargestExercise && !error) {
      handed.problem = "is larger than 1 MiB";
    } else if (const auto text = try_read_file(file)) {
      handed.text = plain_source(*text);
    } else {
      handed.problem = "cannot be read";
    }
    return handed;
  }

  void add_folder(const fs::path& folder, const fs::path& shown, const fs::path& path,
                  int archives_above) {
    std::error_code error;
    for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
      if (++entries_ > kMostEntries || submission_.files.size() > kMostExerciseFiles) {
        return add_problem(shown, "holds too many files");
      }
      const fs::path below = entry->path().lexically_relative(folder);
      const fs::file_type type = entry->symlink_status(error).type();
      const bool is_file = type == fs::file_type::regular;
      if (!is_worth_a_look(below) || entry.depth() > kDeepestFolder) {
        entry.disable_recursion_pending();
      } else if (type == fs::file_type::directory) {
        continue;
      } else if (could_be_exercise(below)) {
        add_file(is_file ? entry->path() : fs::path(), shown / below, path / below);
      } else if (is_file && !archive_extension(below).empty()) {
        add_archive(entry->path(), shown / below, path / below, archives_above + 1);
      } else {
        add_other(shown / below);
      }
    }
    if (error) add_problem(shown, "cannot be read: " + error.message());
  }

  void add_archive(const fs::path& archive, const fs::path& shown, const fs::path& path,
                   int depth) {
    if (depth > kDeepestArchive) return add_problem(shown, "lies inside too many archives");
    if (++archives_ > kMostArchives) return add_problem(shown, "is one of too many archives");
    const auto wanted = [&](const fs::path& member) {
      return is_worth_a_look(member) && could_be_exercise(member);
    };
    try {
      const ScratchFolder folder(course_.build() / "scratch");
      for (const fs::path member : unpack(confinement_, archive, folder.path(), wanted)) {
        const fs::path name = member.lexically_normal();
        if (name.has_filename() && is_worth_a_look(name) && !wanted(name)) add_other(shown / name);
      }
      add_folder(folder.path(), shown, path, depth);
    } catch (const BadArchive& error) {
      add_problem(shown, error.what());
    }
  }

  const Course& course_;
  const Confinement& confinement_;
  Submission submission_;
  int entries_ = 0;
  int archives_ = 0;
};

}  // namespace

Submission read_submission(const Course& course, const Confinement& confinement,
                           const std::vector<fs::path>& entries) {
  Collector collector(course, confinement);
  for (const fs::path& entry : entries) collector.add_entry(entry);
  return collector.take();
}

}  // namespace warpwise::grader
