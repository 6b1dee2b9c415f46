#include "grader/gradebook/roster.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <regex>

#include "grader/submissions/name_key.hpp"
#include "runner/system/error.hpp"
#include "runner/system/text.hpp"

namespace warpwise::grader {
namespace {

using Headings = std::vector<std::string>;

const Headings kWholeNames = {"student", "fullname", "name", "studentname", "students", "names"};
const Headings kGivenNames = {"firstname", "givenname", "first"};
const Headings kFamilyNames = {"lastname", "surname", "familyname", "last"};
// The first that a student has is their `id`.
const Headings kIds = {"id",         "studentid",    "idnumber", "studentnumber",
                       "userid",     "sisuserid",    "username", "login",
                       "sisloginid", "emailaddress", "email"};

[[noreturn]] void refuse_roster(const std::string& why) { throw CommandError(kExitUsage, why); }

bool is_roster_header(const Row& row) {
  return std::ranges::any_of(row, [](const std::string& cell) {
    const std::string key = name_key(cell);
    const auto has_it = [&](const Headings& list) { return std::ranges::count(list, key) > 0; };
    return key == "identifier" ||
           std::ranges::any_of(std::vector{kWholeNames, kGivenNames, kFamilyNames, kIds}, has_it);
  });
}

class RosterReader {
 public:
  explicit RosterReader(Table table) : rows_(std::move(table.rows)) {
    roster_.header = table.header.empty() ? Row{"name"} : table.header;
    for (std::size_t at = 0; at < roster_.header.size(); ++at) {
      const std::string key = name_key(roster_.header[at]);
      if (!columns_.emplace(key, at).second && is_roster_header({key})) {
        refuse_roster(fmt::format("has two columns called \"{}\".", roster_.header[at]));
      }
    }
    for (const Row& row : rows_) {
      if (row.size() <= roster_.header.size()) continue;
      refuse_roster(fmt::format(
          "has more cells than headings in the row \"{}\". {}", clip(join(row, ","), 80),
          table.header.empty() ? "Begin it with a row of English headings, such as name,id or Last "
                                 "name,First name."
                               : "Put a name that holds a comma in quotes."));
    }
    recognise_platform();
  }

  Roster read() {
    std::map<std::string, std::string> names_by_id;
    for (const Row& row : rows_) {
      if (row == roster_.header) continue;
      if (roster_.platform == Platform::canvas && first_of(row, {"id"}).empty()) {
        if (std::ranges::count(row, "Points Possible") > 0) roster_.points = row;
        if (row == roster_.points || name_in(row).empty()) continue;
      }
      Person person = person_in(row);
      const auto [known, is_new] = names_by_id.emplace(lower_case(person.id), person.name);
      if (is_new || person.id.empty()) {
        roster_.people.push_back(std::move(person));
      } else if (known->second != person.name) {
        refuse_roster(fmt::format("gives the id {} to both {} and {}.", person.id, known->second,
                                  person.name));
      }
    }
    if (roster_.people.empty()) refuse_roster("has no students.");
    return roster_;
  }

 private:
  void recognise_platform() {
    const auto has = [&](const char* key) { return columns_.contains(key); };
    const auto is_blackboards = [](const std::string& cell) {
      return contains(cell, "[Total Pts");
    };
    if (has("id") && has("section") && (has("student") || has("sisloginid"))) {
      roster_.platform = Platform::canvas;
      id_headings_ = {"id"};
    } else if (has("identifier") && has("grade")) {
      roster_.platform = Platform::moodle;
      id_headings_ = {"identifier"};
    } else if (has("username") && (has("lastaccess") || has("availability") ||
                                   std::ranges::any_of(roster_.header, is_blackboards))) {
      roster_.platform = Platform::blackboard;
      id_headings_ = {"username"};
    }
    roster_.has_accounts = roster_.platform != Platform::none;
    if (!roster_.has_accounts && has("idnumber") && has("emailaddress")) {
      roster_.platform = Platform::moodle;
    }
  }

  std::string first_of(const Row& row, const Headings& headings) const {
    for (const std::string& heading : headings) {
      const auto column = columns_.find(heading);
      if (column != columns_.end() && !row[column->second].empty()) return row[column->second];
    }
    return "";
  }

  std::string name_in(const Row& row) const {
    const std::string given = first_of(row, kGivenNames), family = first_of(row, kFamilyNames);
    std::string whole = first_of(row, kWholeNames);
    if (whole.empty()) return trim(given + ' ' + family);
    // "Name" beside only one of the other two is the remaining part.
    if (given.empty() == family.empty() || contains(whole, given + family)) return whole;
    return given.empty() ? whole + ' ' + family : given + ' ' + whole;
  }

  std::string id_in(const Row& row) const {
    static const std::regex kNumber("[0-9]+"), kParticipant("[^0-9]*([0-9]+)"),
        kRounded("[0-9][.,][0-9]+[Ee][+]?[0-9]+|[0-9]+[.,]0{1,2}");
    std::string id = clip(first_of(row, id_headings_), 200);
    std::smatch parts;
    if (roster_.has_accounts && roster_.platform == Platform::moodle) {
      if (std::regex_match(id, parts, kParticipant)) return parts[1];
    } else if (roster_.platform == Platform::canvas) {
      if (std::regex_match(id, kNumber)) return id;
    } else if (!std::regex_match(id, kRounded) && !(roster_.has_accounts && id.empty())) {
      return id;
    }
    refuse_roster(
        fmt::format("has \"{}\" in place of an id in the row \"{}\". A spreadsheet may have "
                    "changed it. Use the "
                    "file as it was downloaded.",
                    id, clip(join(row, ","), 80)));
  }

  Person person_in(const Row& row) const {
    Person person{.name = name_in(row), .id = id_in(row), .cells = row};
    if (person.name.empty()) person.name = first_of(row, id_headings_);
    if (person.name.empty()) {
      refuse_roster(
          fmt::format("has no name and no id in the row \"{}\".", clip(join(row, ","), 80)));
    }
    for (const std::string& heading : kIds) {
      const std::string id = lower_case(first_of(row, {heading}));
      person.other_ids.insert({id, id.substr(0, id.find('@'))});
    }
    person.other_ids.erase("");
    // The family name is before a comma, in its own column, or the last word.
    const std::string& name = person.name;
    const std::string family = first_of(row, kFamilyNames);
    std::size_t cut = name.find(',');
    if (cut == std::string::npos) {
      cut =
          !family.empty() && name.ends_with(family) ? name.size() - family.size() : name.rfind(' ');
    }
    person.name_keys = {name_key(name)};
    if (cut != std::string::npos) {
      person.name_keys.insert(name_key(name.substr(cut) + name.substr(0, cut)));
    }
    person.name_keys.erase("");
    return person;
  }

  std::vector<Row> rows_;
  std::map<std::string, std::size_t> columns_;
  Headings id_headings_ = kIds;
  Roster roster_;
};

}  // namespace

std::optional<std::size_t> Roster::column(const std::string& heading) const {
  for (std::size_t at = 0; at < header.size(); ++at) {
    if (lower_case(header[at]) == lower_case(heading)) return at;
  }
  return std::nullopt;
}

std::string Roster::cell(const Person& person, const std::string& heading) const {
  const std::optional<std::size_t> at = column(heading);
  return at ? person.cells[*at] : "";
}

Roster parse_roster(const std::string& bytes, const std::string& file) {
  try {
    return RosterReader(parse_table(bytes, is_roster_header)).read();
  } catch (const CommandError& error) {
    throw CommandError(error.exit_status(), fmt::format("the roster {} {}", file, error.what()));
  }
}

}  // namespace warpwise::grader
