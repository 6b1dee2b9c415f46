#include "grader/gradebook/matching.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>

#include "grader/submissions/name_key.hpp"
#include "runner/system/text.hpp"

namespace warpwise::grader {
namespace {

using RowNumbers = std::vector<std::size_t>;

RowNumbers rows_where(const Roster& roster, const std::function<bool(const Person&)>& fits) {
  RowNumbers rows;
  for (std::size_t row = 0; row < roster.people.size(); ++row) {
    if (fits(roster.people[row])) rows.push_back(row);
  }
  return rows;
}

RowNumbers candidates_for(const Student& student, const Roster& roster) {
  const std::string account = lower_case(student.account), name = lower_case(student.name);
  // Another account is another person, whatever the name.
  if (roster.has_accounts && roster.platform == student.platform) {
    return rows_where(roster, [&](const Person& one) { return lower_case(one.id) == account; });
  }
  // Moodle's number exists only within one assignment, so no other list has it.
  const std::string id = student.platform == Platform::moodle || account.empty() ? name : account;
  RowNumbers by_id =
      rows_where(roster, [&](const Person& one) { return one.other_ids.contains(id); });
  const std::string key = name_key(student.name);
  const RowNumbers rows =
      rows_where(roster, [&](const Person& one) { return one.name_keys.contains(key); });
  if (!by_id.empty()) {
    // Canvas's number for one student may be the university's number for another.
    if (student.platform == Platform::canvas && std::ranges::count(rows, by_id[0]) == 0) {
      by_id.insert(by_id.end(), rows.begin(), rows.end());
    }
    return by_id;
  }
  const RowNumbers exact =
      rows_where(roster, [&](const Person& one) { return one.name == student.name; });
  return rows.size() > 1 && !exact.empty() ? exact : rows;
}

bool is_anonymous(const Student& work) {
  return work.platform == Platform::canvas && work.account.empty();
}

// An anonymous download, or the roster of another class, must not give everyone a zero.
void doubt_the_absent(std::vector<Student>& students, bool has_anonymous) {
  const auto has_work = [](const Student& one) { return one.roster_row && !one.entries.empty(); };
  const auto is_stranger = [](const Student& one) { return !one.roster_row; };
  if (!has_anonymous &&
      (std::ranges::any_of(students, has_work) || std::ranges::none_of(students, is_stranger))) {
    return;
  }
  for (Student& student : students) {
    if (!student.entries.empty() || !student.doubt.empty()) continue;
    student.doubt = has_anonymous ? "An anonymous submission may be this student's."
                                  : "No submission matches anyone on the roster. Check that the "
                                    "roster is for this class and this assignment.";
  }
}

std::string doubt_about(const Student& student, const RowNumbers& rows, const Roster& roster) {
  if (is_anonymous(student)) {
    return "This submission is anonymous. Download it again when Canvas shows the names.";
  }
  if (rows.empty()) {
    return "This submission matches nobody on the roster. Add the student to the roster, or rename "
           "the submission.";
  }
  std::vector<std::string> names;
  for (const std::size_t row : rows) {
    const Person& person = roster.people[row];
    names.push_back(person.id.empty() ? person.name : person.name + " (" + person.id + ")");
  }
  return fmt::format(
      "It is ambiguous whether this submission is the work of {}. Rename it to its "
      "student's id{}.",
      clip(join(names, " or of "), 300) + (rows.size() == 1 ? " or of a namesake" : ""),
      student.platform == Platform::moodle ? ", or give Moodle's grading worksheet as the roster"
                                           : "");
}

void add_work(Student& person, const Student& work) {
  person.entries.insert(person.entries.end(), work.entries.begin(), work.entries.end());
  person.late |= work.late;
  if (person.id.empty()) person.id = work.id;
  if (work.platform == Platform::none) return;
  person.platform = work.platform;
  person.account = work.account;
  person.assignment = work.assignment;
}

}  // namespace

std::vector<Student> match_to_roster(const std::vector<Student>& handed, const Roster& roster) {
  std::vector<Student> students;
  students.reserve(roster.people.size());
  for (const Person& person : roster.people) {
    students.push_back({.name = person.name, .id = person.id, .roster_row = students.size()});
  }
  std::vector<RowNumbers> candidates;
  std::map<std::size_t, int> accounts;
  for (const Student& work : handed) {
    const RowNumbers& rows = candidates.emplace_back(candidates_for(work, roster));
    if (rows.size() == 1 && !work.account.empty()) ++accounts[rows[0]];
  }
  for (std::size_t at = 0; at < handed.size(); ++at) {
    const RowNumbers& rows = candidates[at];
    if (rows.size() == 1 && accounts[rows[0]] <= 1 && handed[at].doubt.empty()) {
      add_work(students[rows[0]], handed[at]);
      continue;
    }
    Student stranger = handed[at];
    if (stranger.doubt.empty()) stranger.doubt = doubt_about(stranger, rows, roster);
    for (const std::size_t row : rows) {
      students[row].doubt = fmt::format("The submission {} may be this student's.",
                                        printable(stranger.entries[0].filename().string()));
    }
    students.push_back(std::move(stranger));
  }
  doubt_the_absent(students, std::ranges::any_of(handed, is_anonymous));
  return students;
}

}  // namespace warpwise::grader
