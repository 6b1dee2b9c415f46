#include "grader/submissions/archive.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "grader/submissions/entry_name.hpp"
#include "grader/submissions/unpack/statuses.hpp"
#include "runner/system/text.hpp"
#include "runner/toolchain/recipe.hpp"

namespace warpwise::grader {
namespace {

struct Allowance {
  std::size_t archive_bytes;
  std::size_t wanted_members;
  Limits limits;
};

// A list of names must fit in what run_process() keeps of a program's output.
constexpr Allowance kForStudent{
    256 * kMebibyte,
    500,
    {.cpu_seconds = 20, .output_bytes = kMebibyte - 1, .disk_bytes = 32 * kMebibyte}};
constexpr Allowance kForClass{
    8192 * kMebibyte,
    20'000,
    {.cpu_seconds = 600, .output_bytes = kMebibyte - 1, .disk_bytes = 8192 * kMebibyte}};

class Unpacker {
 public:
  Unpacker(const Confinement& confinement, const fs::path& archive, const fs::path& folder,
           const Allowance& allowance)
      : confinement_(confinement),
        limits_(allowance.limits),
        folder_(folder),
        shelf_(folder.parent_path()) {
    if (std::error_code error; fs::file_size(archive, error) > allowance.archive_bytes && !error) {
      throw BadArchive(fmt::format("is larger than {} MiB", allowance.archive_bytes >> 20));
    }
    // A copy, because the submissions are hidden and may be readable by the instructor alone.
    std::error_code error;
    if (!fs::copy_file(archive, copy_, error)) throw BadArchive("cannot be read");
    fs::permissions(copy_, fs::perms{0444});
    fs::permissions(shelf_.path(), fs::perms{0711});
  }

  std::vector<std::string> names() const {
    std::istringstream list(run("list", {}));
    std::vector<std::string> names;
    for (std::string name; std::getline(list, name, '\0');) names.push_back(name);
    return names;
  }

  // `numbers` are places in names(). Only bubblewrap keeps all other files out of a link's reach.
  void extract(const std::vector<std::string>& numbers) const {
    run(confinement_.has_bubblewrap() ? "extract" : "extract-without-hard-links", numbers);
  }

 private:
  std::string run(const char* mode, const std::vector<std::string>& numbers) const {
    Invocation call{
        .arguments = {Recipe(own_build_folder(), "grader").value("unpack"), mode, copy_},
        .folder = folder_};
    call.arguments.insert(call.arguments.end(), numbers.begin(), numbers.end());
    const ProcessResult result = confinement_.run({call, {copy_}, limits_}).process;
    if (result.stop == Stop::output || result.output.size() >= limits_.output_bytes) {
      throw BadArchive("holds too many files");
    }
    if (result.stop != Stop::none) {
      throw BadArchive(fmt::format("unpacks to more than {} MiB, or takes too long to unpack",
                                   limits_.disk_bytes >> 20));
    }
    if (result.exit_status == unpacker::kNeedsPassword) throw BadArchive("needs a password");
    if (result.exit_status == unpacker::kHasHardLink) {
      throw BadArchive("holds a hard link in place of a file");
    }
    if (!result.succeeded()) throw BadArchive("is damaged, or is not an archive");
    return result.output;
  }

  const Confinement& confinement_;
  Limits limits_;
  fs::path folder_;
  ScratchFolder shelf_;
  fs::path copy_ = shelf_.path() / "archive";
};

bool leads_outside(const fs::path& name) {
  return name.is_absolute() || std::count(name.begin(), name.end(), "..") > 0;
}

std::vector<std::string> unpack_within(const Allowance& allowance, const Confinement& confinement,
                                       const fs::path& archive, const fs::path& folder,
                                       const std::function<bool(const fs::path&)>& wanted) {
  const Unpacker unpacker(confinement, archive, folder, allowance);
  // The checks here also hold where nothing confines the unpacker.
  std::vector<std::string> names = unpacker.names();
  std::set<fs::path> folders;
  for (const std::string& name : names) {
    if (leads_outside(name)) {
      throw BadArchive("holds a path that leads outside it, " + clip(printable(name), 80));
    }
    fs::path above = fs::path(name).lexically_normal().parent_path();
    while (!above.empty() && folders.insert(above).second) above = above.parent_path();
  }
  const bool any_wanted = std::ranges::any_of(
      names, [&](const fs::path& name) { return wanted(name.lexically_normal()); });
  std::set<fs::path> taken;
  std::vector<std::string> numbers;
  for (std::size_t number = 0; number < names.size(); ++number) {
    const std::string& name = names[number];
    // A member that others lie below could be a link for them to be written through.
    const fs::path path = fs::path(name).lexically_normal();
    if (folders.contains(path)) continue;
    if (any_wanted ? !wanted(path) : archive_extension(name).empty()) continue;
    if (!taken.insert(path).second) {
      throw BadArchive("holds two files named " + clip(printable(name), 80));
    }
    numbers.push_back(std::to_string(number));
  }
  if (numbers.size() > allowance.wanted_members) throw BadArchive("holds too many exercise files");
  if (!numbers.empty()) unpacker.extract(numbers);
  return names;
}

}  // namespace

std::string archive_extension(const std::string& name) {
  for (const std::string_view end :
       {".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz", ".7z", ".rar"}) {
    if (lower_case(name).ends_with(end)) return name.substr(name.size() - end.size());
  }
  return "";
}

std::vector<std::string> unpack(const Confinement& confinement, const fs::path& archive,
                                const fs::path& folder,
                                const std::function<bool(const fs::path&)>& wanted) {
  return unpack_within(kForStudent, confinement, archive, folder, wanted);
}

std::vector<std::string> list_download(const Confinement& confinement, const fs::path& archive,
                                       const fs::path& folder) {
  return Unpacker(confinement, archive, folder, kForClass).names();
}

void unpack_download(const Confinement& confinement, const fs::path& archive,
                     const fs::path& folder) {
  unpack_within(kForClass, confinement, archive, folder, [](const fs::path& member) {
    return member.has_filename() &&
           std::none_of(member.begin(), member.end(), [](auto& part) { return is_litter(part); });
  });
}

}  // namespace warpwise::grader
