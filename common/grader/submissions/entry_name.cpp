#include "grader/submissions/entry_name.hpp"

#include <fmt/format.h>

#include <regex>

#include "runner/system/text.hpp"

namespace warpwise::grader {
namespace {

// Student A_1234_assignsubmission_file_
std::optional<EntryName> moodle_entry(const std::string& name) {
  static const std::regex kForm("(.+?)_([0-9]+)_assignsubmission_[a-z]*_?(.*)");
  std::smatch parts;
  if (!contains(name, "_assignsubmission_") || !std::regex_match(name, parts, kForm)) return {};
  return EntryName{Platform::moodle, parts[1], parts[2], "", parts[3]};
}

// Homework 1_astudent_attempt_2030-01-31-23-59-00_exercise.cu
std::optional<EntryName> blackboard_entry(const std::string& name) {
  static const std::regex kForm("(.+?_.+?)_attempt_([0-9]{4}(?:-[0-9]{2}){5})_?(.*)");
  std::smatch parts;
  if (!contains(name, "_attempt_") || !std::regex_match(name, parts, kForm)) return {};
  return EntryName{Platform::blackboard, parts[1], "", parts[2], parts[3]};
}

// astudent_LATE_1234_56789_exercise-1.cu, LATE_anon_aB3dE_56789_exercise.cu,
// astudent_1234_text.html
std::optional<EntryName> canvas_entry(const std::string& name) {
  static const std::string kRest = R"(_(?:([0-9]{4,})_(.+)|(?:text|link)\.html))";
  static const std::regex kAnonymous(
      R"((LATE_)?(anon_[A-Za-z0-9]{5})_(?:([0-9]+)_(.+)|(?:text|link)\.html))");
  static const std::regex kNamed("(.+?)([_-](?:LATE|late))?_([0-9]{3,})" + kRest);
  // A small site has short numbers, which a date in a name has too. So these need Canvas's own form
  // of the student's name, and no leading zero.
  static const std::regex kShort("([^ ._A-Z0-9-]+)(_LATE)?_([1-9][0-9]+)_([1-9][0-9]+)_(.+\\..+)");
  std::smatch parts;
  const auto attempt = [&](int part) {
    return parts[part].matched ? fmt::format("{:0>24}", parts.str(part)) : "";
  };
  if (std::regex_match(name, parts, kAnonymous)) {
    return EntryName{Platform::canvas, parts[2], "", attempt(3), parts[4], parts[1].matched};
  }
  if (!std::regex_match(name, parts, kNamed) && !std::regex_match(name, parts, kShort)) return {};
  return EntryName{Platform::canvas, parts[1], parts[3], attempt(4), parts[5], parts[2].matched};
}

// Canvas stores a second exercise.cu as exercise-1.cu.
std::string without_copy_number(const std::string& file) {
  static const std::regex kNumber(R"((-[0-9]+)+(?=\.))");
  return std::regex_replace(file, kNumber, "");
}

}  // namespace

std::string name_of(Platform platform) {
  switch (platform) {
    case Platform::canvas:
      return "Canvas";
    case Platform::moodle:
      return "Moodle";
    case Platform::blackboard:
      return "Blackboard";
    case Platform::none:
      break;
  }
  return "";
}

std::optional<EntryName> parse_entry_name(const std::string& name) {
  if (auto entry = moodle_entry(name)) return entry;
  if (auto entry = blackboard_entry(name)) return entry;
  // Blackboard's whole download has the course's numbers in its name.
  return name.starts_with("gradebook_") ? std::nullopt : canvas_entry(name);
}

bool replaces(const EntryName& later, const EntryName& earlier) {
  if (later.platform != earlier.platform || later.attempt.empty()) return false;
  if (later.platform == Platform::blackboard) {
    return later.owner == earlier.owner && later.attempt > earlier.attempt;
  }
  // The files of one Canvas submission have different numbers too, but share their late mark.
  return later.attempt > earlier.attempt &&
         ((later.late && !earlier.late) ||
          without_copy_number(later.file) == without_copy_number(earlier.file));
}

bool is_litter(const std::string& name) {
  return name.starts_with('.') || name == "__MACOSX" || name == "Thumbs.db" ||
         name == "desktop.ini";
}

bool is_cuda_name(const std::string& name) {
  const std::string lower = lower_case(name);
  return lower.ends_with(".cu") || lower.ends_with(".cu.txt");
}

}  // namespace warpwise::grader
