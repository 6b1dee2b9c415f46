#include "grader/submissions/downloads.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "grader/submissions/archive.hpp"
#include "grader/submissions/entry_name.hpp"
#include "runner/system/error.hpp"
#include "runner/system/text.hpp"

namespace warpwise::grader {
namespace {

constexpr int kDeepestDownload = 3;

bool is_folder(const fs::path& path) {
  std::error_code error;
  return fs::is_directory(path, error);
}

bool could_hold_files(const fs::path& entry) {
  return is_folder(entry) || !archive_extension(entry.filename()).empty();
}

// A link that came out of an archive could lead anywhere. An instructor's own link is followed.
std::vector<fs::path> entries_in(const fs::path& folder, bool skips_links) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(folder, error)) {
    const std::string name = entry.path().filename();
    if (is_litter(name) || name.ends_with(kRecordBookExtension)) continue;
    if (!skips_links || !entry.is_symlink(error)) entries.push_back(entry.path());
  }
  std::ranges::sort(entries);
  return entries;
}

// The names at the top of a folder, and in the folders there.
std::vector<std::string> upper_names(const fs::path& folder) {
  std::vector<std::string> names;
  for (const fs::path& entry : entries_in(folder, true)) {
    names.push_back(entry.filename());
    for (const fs::path& below : entries_in(entry, true)) {
      names.push_back(entry.filename() / below.filename());
    }
  }
  return names;
}

// Moodle's names are folders, which nobody puts in a student's own folder.
bool names_students(const std::vector<std::string>& paths, std::size_t fewest) {
  std::set<std::pair<std::string, std::string>> owners;
  for (const std::string& text : paths) {
    int depth = 0;
    for (const fs::path& part : fs::path(text).lexically_normal()) {
      if (++depth > 2 || is_litter(part)) break;
      if (const auto name = parse_entry_name(part)) {
        if (name->platform == Platform::moodle) return true;
        owners.emplace(name->owner, name->id);
        break;
      }
    }
  }
  return owners.size() >= fewest;
}

}  // namespace

Downloads::Downloads(const Course& course, const Confinement& confinement, const fs::path& source)
    : course_(course), confinement_(confinement) {
  if (is_folder(source)) {
    add_folder(source, false, 0);
    return;
  }
  fs::path folder = unpacked(source);
  // An archiver often adds the folder that it was given.
  const std::vector<fs::path> top = entries_in(folder, true);
  if (top.size() == 1 && is_folder(top[0]) && !parse_entry_name(top[0].filename())) folder = top[0];
  if (folder.filename() == "lessons" || is_folder(folder / "lessons")) {
    throw CommandError(
        kExitUsage,
        source.string() + " holds the work of one student. Put it in a folder, and name that.");
  }
  add_folder(folder, true, 1);
}

void Downloads::add_folder(const fs::path& folder, bool is_downloaded, int depth) {
  const std::vector<fs::path> entries = entries_in(folder, is_downloaded);
  const auto is_unnamed = [](const fs::path& entry) {
    return could_hold_files(entry) && !parse_entry_name(entry.filename());
  };
  const bool has_rivals = std::ranges::count_if(entries, is_unnamed) > 1;
  for (const fs::path& entry : entries) {
    if (depth >= kDeepestDownload || !is_unnamed(entry) || !is_download(entry, has_rivals)) {
      entries_.push_back(entry);
    } else {
      fmt::print(stderr, "Reading {} as a download.\n", printable(entry.filename().string()));
      add_folder(is_folder(entry) ? entry : unpacked(entry), true, depth + 1);
    }
  }
}

// A student's own folder may hold one file with a platform's name, such as last week's answer. So
// among other folders, it takes several students, or the name that a platform gives its download.
bool Downloads::is_download(const fs::path& entry, bool has_rivals) const {
  const std::string name = lower_case(entry.filename());
  const bool is_called_one = name.starts_with("gradebook_") || name.starts_with("submissions");
  const std::size_t fewest = has_rivals && !is_called_one ? 2 : 1;
  if (is_folder(entry)) {
    if (names_students(upper_names(entry), fewest)) return true;
    const std::vector<fs::path> inner = entries_in(entry, true);
    return !has_rivals && inner.size() == 1 && !is_folder(inner[0]) && could_hold_files(inner[0]) &&
           is_download(inner[0], true);
  }
  try {
    const ScratchFolder folder(course_.build() / "scratch");
    return names_students(list_download(confinement_, entry, folder.path()), fewest);
  } catch (const BadArchive&) {
    return is_called_one;  // Unpacking it will say what is wrong.
  }
}

fs::path Downloads::unpacked(const fs::path& archive) {
  fs::path folder = folders_.emplace_back(course_.build() / "scratch").path();
  try {
    unpack_download(confinement_, archive, folder);
  } catch (const BadArchive& error) {
    throw CommandError(kExitUsage,
                       fmt::format("{} {}. Download it again, or unpack it and name the folder.",
                                   printable(archive.string()), error.what()));
  }
  return folder;
}

}  // namespace warpwise::grader
