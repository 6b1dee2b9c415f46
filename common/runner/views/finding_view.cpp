#include "runner/views/finding_view.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "runner/catalog/course.hpp"
#include "runner/system/text.hpp"
#include "runner/views/kind_page_view.hpp"

namespace warpwise::runner {
namespace {

constexpr int kLongestQuote = 160;

std::string quote_line(const report::Location& location, const Terminal& terminal) {
  const std::vector<std::string> lines = split_lines(try_read_file(location.file).value_or(""));
  if (location.line < 1 || static_cast<std::size_t>(location.line) > lines.size()) return "";
  const std::string margin = fmt::format("{:7} |", location.line);
  const std::string code = printable(lines[location.line - 1]);
  const int room = terminal.columns - width_of(margin) - 1;
  if (width_of(code) <= room) return terminal.paint(Style::dim, margin) + ' ' + code + '\n';
  // Left to the terminal, a long line would break in the middle of a word.
  std::string quote;
  for (const std::string& piece : wrap(clip(trim(code), kLongestQuote), room)) {
    const std::string lead = quote.empty() ? margin : fmt::format("{:7} |", "");
    quote += terminal.paint(Style::dim, lead) + ' ' + piece + '\n';
  }
  return quote;
}

}  // namespace

std::string quote_locations(const std::vector<report::Location>& locations,
                            const Terminal& terminal) {
  std::string text;
  std::string file;
  for (auto location = locations.begin(); location != locations.end(); ++location) {
    if (location->file.empty()) continue;
    if (std::find(locations.begin(), location, *location) != location) continue;
    const std::string quoted = quote_line(*location, terminal);
    if (location->file != file || quoted.empty()) {
      const std::string place = fmt::format("{}:{}", shown_path(location->file), location->line);
      text += "  " + terminal.paint(Style::cyan, place) + '\n';
    }
    file = location->file;
    text += quoted;
  }
  return text;
}

std::string finding_view(const report::Finding& finding, const Terminal& terminal) {
  const std::string severity = finding.severity == report::Severity::error
                                   ? terminal.paint(Style::red, "error")
                                   : terminal.paint(Style::yellow, "warning");
  return fmt::format("{}: {}\n{}{}", severity, printable(finding.kind),
                     quote_locations(finding.locations, terminal),
                     terminal.paragraph(finding.message));
}

void FindingPrinter::operator()(const report::Finding& finding) {
  const Terminal terminal = Terminal::of(stderr);
  const bool is_first = named_kinds_.insert(finding.kind).second;
  fmt::print(stderr, "\n{}{}", finding_view(finding, terminal),
             is_first ? page_pointer(finding.kind, terminal) : "");
}

}  // namespace warpwise::runner
