/// @file
/// Who handed in what, from the names of the entries.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "grader/submissions/entry_name.hpp"
#include "runner/system/files.hpp"

namespace warpwise::grader {

struct Student {
  std::string name;  ///< Printable. After name_apart(), unlike every other's.
  std::string id;    ///< The roster's, or else the platform's number.
  std::vector<fs::path> entries;
  Platform platform = Platform::none;  ///< That which named the entries.
  std::string account;                 ///< The platform's number, or Blackboard's username.
  std::string assignment;              ///< Blackboard's title.
  bool late = false;
  std::string doubt;  ///< Why it is not certain whose work this is, or empty.
  std::optional<std::size_t> roster_row;
};

struct Handed {
  std::vector<Student> students;
  std::vector<std::string> ignored;  ///< Files that seem to be nobody's.
};

/// `usernames`, in lower case, help to tell a Blackboard username from the title before it.
Handed group_by_student(const std::vector<fs::path>& entries,
                        const std::set<std::string>& usernames = {});

/// Sorts by name, and adds an id or a count to names that several have.
void name_apart(std::vector<Student>& students);

}  // namespace warpwise::grader
