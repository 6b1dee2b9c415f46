/// @file
/// The students of a class, from a platform's gradebook or a plain list.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "grader/gradebook/table.hpp"
#include "grader/submissions/entry_name.hpp"

namespace warpwise::grader {

struct Person {
  std::string name;
  std::string id;
  std::set<std::string> other_ids;  ///< Logins, addresses and numbers, in lower case; `id` too.
  std::set<std::string> name_keys;  ///< From name_key(), with the family name first and last.
  Row cells;
};

struct Roster {
  Platform platform = Platform::none;
  /// Whether each `id` is the one in the names of that platform's download. It is not in Moodle's
  /// gradebook, but is in its grading worksheet.
  bool has_accounts = false;
  Row header;
  Row points;  ///< Canvas's row "Points Possible", or empty.
  std::vector<Person> people;

  /// By its heading, in any letter case.
  std::optional<std::size_t> column(const std::string& heading) const;

  /// Empty if there is no such column.
  std::string cell(const Person& person, const std::string& heading) const;
};

/// `file` is only for messages. Throws CommandError for anything that is not understood.
Roster parse_roster(const std::string& bytes, const std::string& file);

}  // namespace warpwise::grader
