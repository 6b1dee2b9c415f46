#include "simulator/device/streams/timer_source.hpp"

#include <algorithm>
#include <cctype>
#include <initializer_list>
#include <string>

#include "simulator/wording/wording.hpp"

namespace warpwise::device {
namespace {

std::string lower_case_code(const events::SourceLine& line) {
  std::string code = wording::source_text(line);
  code = code.substr(0, code.find("//"));
  std::ranges::transform(code, code.begin(), [](unsigned char c) { return std::tolower(c); });
  return code;
}

bool has_any_of(std::string_view code, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](auto word) { return code.find(word) != code.npos; });
}

}  // namespace

PartedLines part_lines(const events::Place& earlier, const events::Place& later) {
  const std::vector<events::SourceLine> first = earlier.calling_lines(),
                                        second = later.calling_lines();
  const auto [in_first, in_second] =
      std::mismatch(first.rbegin(), first.rend(), second.rbegin(), second.rend(),
                    [](auto& a, auto& b) { return a.line == b.line && a.file == b.file; });
  return {{in_first, first.rend()}, {in_second, second.rend()}};
}

bool has_text(const std::vector<events::SourceLine>& reading) {
  return std::ranges::any_of(reading,
                             [](auto& line) { return has_any_of(lower_case_code(line), {"\""}); });
}

bool starts_timer(const std::vector<events::SourceLine>& reading) {
  if (reading.empty()) return false;
  const std::string code = lower_case_code(reading.front());
  const std::string head = code.substr(0, code.find('='));
  return has_any_of(head, {"start", "begin"}) && !has_any_of(head, {"-", "\"", "since", "elapsed"});
}

bool has_host_work_between(const PartedLines& lines) {
  if (lines.earlier.empty() || lines.later.empty()) return false;
  events::SourceLine at = lines.earlier.front();
  if (at.file != lines.later.front().file) return false;
  while (++at.line < lines.later.front().line) {
    const std::string code = lower_case_code(at);
    if (has_any_of(code, {"("}) && !has_any_of(code, {"cuda", "check", "err", "print", "\"", "#"}))
      return true;
  }
  return false;
}

}  // namespace warpwise::device
