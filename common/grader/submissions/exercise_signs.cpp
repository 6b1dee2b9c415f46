#include "grader/submissions/exercise_signs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <regex>

#include "grader/submissions/archive.hpp"
#include "grader/submissions/entry_name.hpp"
#include "runner/system/text.hpp"

namespace warpwise::grader {
namespace {

using Exercises = std::vector<Lesson>;

constexpr char kUnknownLetter = '?';
constexpr std::size_t kHeadingBytes = 2000;

// A bare number may also count homework or attempts, so it is the weakest sign.
enum class Sign { name, number };

// "Lesson03-Matrix Add" as "_lesson_3_matrix_add_".
std::string name_words(const std::string& name) {
  std::string words = "_";
  for (const char letter : lower_case(name)) {
    const bool is_digit = std::isdigit(letter & 0xFF) != 0;
    const bool is_word = is_digit || std::isalpha(letter & 0xFF) != 0;
    const bool after_digit = std::isdigit(words.back() & 0xFF) != 0;
    if (words.back() != '_' && (!is_word || is_digit != after_digit)) words += '_';
    if (is_digit && words.ends_with("_0")) words.pop_back();
    if (is_word) words += letter;
  }
  return words.back() == '_' ? words : words + '_';
}

std::string without_extension(const std::string& name) {
  if (is_cuda_name(name)) return name.substr(0, lower_case(name).rfind(".cu"));
  return name.substr(0, name.size() - archive_extension(name).size());
}

bool is_problem(const std::string& number) { return number != lesson_number(number); }

bool has_number(const Exercises& exercises, const std::string& number) {
  return std::ranges::count(exercises, number, &Lesson::number) > 0;
}

// As a_dot_product.
bool is_like_problem_folder(const std::string& name) {
  static const std::regex kForm("^[a-z]_[a-z]", std::regex::icase);
  return std::regex_search(name, kForm);
}

std::string lesson_called(const Exercises& exercises, const std::string& stem, Sign sign) {
  const std::string words = name_words(stem);
  for (const Lesson& lesson : exercises) {
    if (lesson.is_practice()) continue;
    const std::string number = name_words(lesson.number());
    const bool named = contains(words, name_words(lesson.name)) ||
                       words == name_words(lesson.topic()) || contains(words, "_lesson" + number);
    if (sign == Sign::name ? named : words == number) return lesson.number();
  }
  return "";
}

// One of the course's problems. `above` is the lesson that the folders above have named, or empty.
std::string problem_called(const Exercises& exercises, const std::string& stem, Sign sign,
                           const std::string& above) {
  const std::string words = name_words(stem);
  for (const Lesson& problem : exercises) {
    if (!problem.is_practice()) continue;
    const std::string number = problem.number();
    const std::string letter = name_words(number.substr(number.size() - 1));
    const std::string topic = name_words(problem.topic());
    const bool is_in_its_lesson = above == lesson_number(number);
    const bool by_topic = words == topic || contains(words, letter + topic.substr(1));
    const bool named = contains(words, name_words(problem.name)) ||
                       words.ends_with("_lesson" + name_words(number)) ||
                       (by_topic && (above.empty() || is_in_its_lesson));
    const bool numbered = words == name_words(number) || (words == letter && is_in_its_lesson);
    if (sign == Sign::name ? named : numbered) return number;
  }
  return "";
}

// As in lesson15a or 15a, whether or not the course has that problem.
std::string problem_number_in(const Exercises& exercises, const std::string& stem, Sign sign) {
  static const std::regex kNamed(
      "(?:lesson|practice|problem)[^a-z0-9]{0,3}([0-9]{1,2})([a-z])(?![a-z0-9])");
  // A learning platform puts its own numbers before a file's name.
  static const std::regex kBare(
      "(?:^|exercise[^a-z0-9]{0,3}|[0-9]{2}_)([0-9]{1,2})([a-z])(?![a-z0-9])");
  const std::string lower = lower_case(stem);
  std::smatch parts;
  if (!std::regex_search(lower, parts, sign == Sign::name ? kNamed : kBare)) return "";
  std::string number = fmt::format("{:0>2}{}", parts.str(1), parts.str(2));
  // 2d_grid and exercise_3d are not problems' names.
  const bool is_doubtful = sign == Sign::number && parts.length(1) == 1 && lower.size() > 2;
  return is_doubtful && !has_number(exercises, number) ? "" : number;
}

// `above` is the number that the folders above have given, or empty.
std::string number_in_name(const Exercises& exercises, const std::string& name, Sign sign,
                           const std::string& above) {
  const std::string stem = without_extension(name);
  std::string number = problem_called(exercises, stem, sign, lesson_number(above));
  if (number.empty()) number = problem_number_in(exercises, stem, sign);
  if (number.empty()) number = lesson_called(exercises, stem, sign);
  return number;
}

// The innermost sign counts. With Sign::number, a name also tells which lesson a letter belongs to.
std::string number_in_path(const Exercises& exercises, const fs::path& path, Sign sign) {
  std::string innermost;
  std::string above;
  for (const fs::path& part : path) {
    std::string number = number_in_name(exercises, part, sign, above);
    const bool is_file = is_cuda_name(part);
    if (number.empty() && !is_file && !innermost.empty() && !is_problem(innermost) &&
        is_like_problem_folder(part)) {
      number = innermost + kUnknownLetter;
    }
    // a_dot_product/reduction.cu answers the problem.
    if (is_file && is_problem(innermost) && number == lesson_number(innermost)) break;
    if (!number.empty()) {
      above = innermost = number;
    } else if (const std::string named = number_in_name(exercises, part, Sign::name, above);
               !named.empty()) {
      above = named;
    }
  }
  return innermost;
}

// A file that lies where the course keeps it, as in the zip of `pack`, needs no other sign.
std::string number_of_place(const Exercises& exercises, const fs::path& path) {
  static const std::regex kPlace(
      R"((?:^|/)lessons/(([0-9]{2})_[^/]{1,200}(/[a-z]_[^/]{1,200})?)/exercise\.cu$)");
  const std::string lower = lower_case(path);
  std::smatch parts;
  if (!std::regex_search(lower, parts, kPlace)) return "";
  const auto found = std::ranges::find(exercises, parts.str(1), &Lesson::folder);
  if (found != exercises.end()) return found->number();
  return parts[3].matched ? parts.str(2) + kUnknownLetter : "";
}

// Every starter begins with "// Lesson 03: ..." or "// Practice 03a: ...".
std::string number_in_heading(const Exercises& exercises, const std::string& text) {
  static const std::regex kPractice("// Practice ([0-9]{2}[a-z]):");
  const std::string head = text.substr(0, kHeadingBytes);
  const std::string before_lesson = head.substr(0, head.find("// Lesson "));
  if (std::smatch parts; std::regex_search(before_lesson, parts, kPractice)) return parts.str(1);
  for (const Lesson& exercise : exercises) {
    if (contains(head, "// Lesson " + exercise.number() + ":")) return exercise.number();
  }
  return "";
}

}  // namespace

std::string lesson_number(const std::string& number) {
  return number.substr(0, number.find_last_of("0123456789") + 1);
}

bool is_exercise_name(const Exercises& exercises, const std::string& name) {
  return is_cuda_name(name) &&
         (contains(lower_case(name), "exercise") ||
          has_number(exercises, number_in_name(exercises, name, Sign::name, "")) ||
          has_number(exercises, number_in_name(exercises, name, Sign::number, "")));
}

std::string number_answered(const Exercises& exercises, const HandedFile& file) {
  if (std::string number = number_of_place(exercises, file.path); !number.empty()) return number;
  std::string by_name = number_in_path(exercises, file.path, Sign::name);
  std::string by_heading = number_in_heading(exercises, file.text);
  const std::string by_number = number_in_path(exercises, file.path, Sign::number);

  // A lesson's name is part of its problems' paths, and an answer to a problem may begin as a copy
  // of the lesson's. So a weaker sign of a problem outweighs a stronger sign of its lesson.
  std::string lesson = lesson_number(by_name.empty() ? by_heading : by_name);
  if (is_problem(by_name) && !by_name.ends_with(kUnknownLetter)) return by_name;
  if (is_problem(by_heading)) return by_heading;
  for (const std::string& number : {by_name, by_number}) {
    if (!is_problem(number) || (!lesson.empty() && lesson_number(number) != lesson)) continue;
    // A folder such as j_doe only looks like a problem's.
    if (!number.ends_with(kUnknownLetter) || by_heading != lesson_number(number)) return number;
  }
  if (!lesson.empty()) return lesson;
  return file.alone ? "" : by_number;
}

}  // namespace warpwise::grader
