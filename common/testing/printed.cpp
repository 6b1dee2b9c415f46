#include "testing/printed.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <cstring>

#include "testing/verdict.hpp"

namespace warpwise::testing {

bool is_blank(std::string_view text) {
  return text.find_first_not_of(" \t\r\n") == std::string_view::npos;
}

std::vector<double> numbers_in(const std::string& text) {
  constexpr const char* kSeparators = " \t\r\n,;:=|()";
  std::vector<double> numbers;
  const char* word = text.c_str();
  while (*(word += std::strspn(word, kSeparators)) != '\0') {
    const char* word_end = word + std::strcspn(word, kSeparators);
    char* number_end = nullptr;
    const double number = std::strtod(word, &number_end);
    // "inf" is a number and "info" is not.
    const bool has_unit = number_end != word && std::isalpha(number_end[-1] & 0xFF) == 0;
    if (number_end >= word_end || has_unit) numbers.push_back(number);
    word = word_end;
  }
  return numbers;
}

std::vector<double> expect_numbers(const std::string& output, std::size_t count,
                                   const std::string& what) {
  std::vector<double> numbers = numbers_in(output);
  if (numbers.size() == count) return numbers;
  if (is_blank(output)) fail(fmt::format("The program printed nothing. It should print {}.", what));
  fail(fmt::format(
      "The program printed {} number{}, but it should print {}: {}. Put a space or a line break "
      "after each, and print no other number on standard output. The output begins:\n{}",
      numbers.size(), numbers.size() == 1 ? "" : "s", count, what, quote(output)));
}

std::string line_of(const std::vector<float>& values) {
  return fmt::format("{}\n", fmt::join(values, " "));
}

std::string quote(std::string_view text) {
  constexpr std::size_t kMostLines = 5;
  constexpr std::size_t kMostColumns = 74;
  std::vector<std::string> lines;
  while (!is_blank(text) && lines.size() < kMostLines) {
    const std::size_t end = std::min(text.find('\n'), text.size());
    std::string line(text.substr(0, std::min(end, kMostColumns)));
    std::ranges::replace_if(line, [](unsigned char c) { return std::isspace(c) != 0; }, ' ');
    std::ranges::replace_if(line, [](unsigned char c) { return std::isprint(c) == 0; }, '?');
    if (!is_blank(line)) lines.push_back("  " + line + (end > kMostColumns ? "..." : ""));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  if (!is_blank(text)) lines.emplace_back("  ...");
  return fmt::format("{}", fmt::join(lines, "\n"));
}

}  // namespace warpwise::testing
