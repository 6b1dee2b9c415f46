#include "grader/submissions/students.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "grader/submissions/archive.hpp"
#include "grader/submissions/name_key.hpp"
#include "runner/system/text.hpp"

namespace warpwise::grader {
namespace {

// Blackboard joins a title and a username with an underscore, and both may hold underscores.
class BlackboardTitles {
 public:
  BlackboardTitles(const std::vector<fs::path>& entries, const std::set<std::string>& usernames) {
    for (const fs::path& entry : entries) {
      const auto name = parse_entry_name(entry.filename());
      if (!name || name->platform != Platform::blackboard) continue;
      owners_.insert(name->owner);
      if (name->file == ".txt") learn_from_receipt(name->owner, entry);
    }
    for (const std::string& owner : owners_) {
      std::vector<std::size_t> cuts = cuts_in(owner);
      if (cuts.size() > 1) {
        std::erase_if(cuts, [&](std::size_t cut) {
          return !usernames.contains(lower_case(owner.substr(cut + 1)));
        });
      }
      if (cuts.size() == 1) known_.emplace(owner, cuts[0]);
    }
    for (const auto& [owner, cut] : known_) titles_.insert(owner.substr(0, cut));
  }

  // The place of the underscore between the two, if anything shows it.
  std::optional<std::size_t> cut_of(const std::string& owner) const {
    if (const auto known = known_.find(owner); known != known_.end()) return known->second;
    std::vector<std::size_t> cuts = cuts_in(owner);
    std::ranges::reverse(cuts);
    for (const std::size_t cut : cuts) {
      if (titles_.contains(owner.substr(0, cut))) return cut;
    }
    // Else the title is what the whole class has in common.
    for (const std::size_t cut : cuts) {
      const std::string start = owner.substr(0, cut + 1);
      if (owners_.size() > 1 && owners_.begin()->starts_with(start) &&
          owners_.rbegin()->starts_with(start)) {
        return cut;
      }
    }
    return std::nullopt;
  }

 private:
  static std::vector<std::size_t> cuts_in(const std::string& owner) {
    std::vector<std::size_t> cuts;
    for (std::size_t at = 1; at + 1 < owner.size(); ++at) {
      if (owner[at] == '_') cuts.push_back(at);
    }
    return cuts;
  }

  // Each attempt has a text file that begins "Name: Student A (astudent)".
  void learn_from_receipt(const std::string& owner, const fs::path& receipt) {
    const std::vector<std::string> lines = split_lines(try_read_file(receipt).value_or(""));
    const std::string line = lines.empty() ? "" : trim(lines[0]);
    const std::size_t open = line.rfind('(');
    if (open == std::string::npos || !line.ends_with(')')) return;
    const std::string end = '_' + line.substr(open + 1, line.size() - open - 2);
    if (owner.ends_with(end)) known_[owner] = owner.size() - end.size();
  }

  std::set<std::string> owners_;
  std::set<std::string> titles_;
  std::map<std::string, std::size_t> known_;
};

Student student_on_platform(const EntryName& entry, const BlackboardTitles& titles) {
  Student student{
      .name = entry.owner, .id = entry.id, .platform = entry.platform, .account = entry.id};
  student.late = entry.late;
  if (entry.platform != Platform::blackboard) return student;
  const std::optional<std::size_t> known = titles.cut_of(entry.owner);
  const std::size_t cut = known.value_or(entry.owner.find('_', 1));
  student.assignment = entry.owner.substr(0, cut);
  student.account = student.name = entry.owner.substr(cut + 1);
  if (!known) {
    student.doubt = fmt::format(
        "It is ambiguous where the title ends and the username begins in \"{}\". Give a --roster "
        "that has this student, or keep Blackboard's .txt files.",
        printable(entry.owner));
  }
  return student;
}

std::optional<Student> student_of(const fs::path& entry, const BlackboardTitles& titles) {
  const std::string name = entry.filename();
  if (const auto parsed = parse_entry_name(name)) return student_on_platform(*parsed, titles);
  if (std::error_code error; fs::is_directory(entry, error)) return Student{name};
  const std::size_t stem = is_cuda_name(name) ? lower_case(name).rfind(".cu")
                                              : name.size() - archive_extension(name).size();
  if (stem == name.size()) return std::nullopt;
  return Student{name.substr(0, stem)};
}

}  // namespace

Handed group_by_student(const std::vector<fs::path>& entries,
                        const std::set<std::string>& usernames) {
  const BlackboardTitles titles(entries, usernames);
  Handed handed;
  std::map<std::string, Student> students;
  for (const fs::path& entry : entries) {
    std::optional<Student> owner = student_of(entry, titles);
    if (!owner) {
      handed.ignored.push_back(printable(entry.filename().string()));
      continue;
    }
    // A student's name may change between two downloads, but not the number.
    const std::string key =
        owner->id.empty() ? owner->name : name_of(owner->platform) + '/' + owner->id;
    Student& student = students.try_emplace(key, *owner).first->second;
    if (student.platform == Platform::none && owner->platform != Platform::none) {
      owner->entries = student.entries;
      student = *owner;
    }
    student.late |= owner->late;
    student.entries.push_back(entry);
  }
  for (auto& [key, student] : students) {
    student.name = printable(student.name);
    handed.students.push_back(std::move(student));
  }
  return handed;
}

void name_apart(std::vector<Student>& students) {
  std::ranges::stable_sort(students, {}, [](const Student& s) { return std::tie(s.name, s.id); });
  std::map<std::string, int> namesakes;
  for (const Student& student : students) ++namesakes[name_key(student.name)];
  std::set<std::string> used;
  for (Student& student : students) {
    std::string name = student.name;
    if (namesakes[name_key(name)] > 1 && !student.id.empty()) name += " (" + student.id + ")";
    student.name = name;
    for (int count = 2; !used.insert(student.name).second; ++count) {
      student.name = fmt::format("{} ({})", name, count);
    }
  }
}

}  // namespace warpwise::grader
