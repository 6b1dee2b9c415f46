#include "grader/gradebook/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>
#include <regex>

#include "runner/system/error.hpp"
#include "runner/system/process.hpp"
#include "runner/system/text.hpp"
#include "runner/toolchain/recipe.hpp"

namespace warpwise::grader {
namespace {

constexpr std::size_t kMostTitleRows = 10;

// Where provide.sh puts it, or else on PATH.
std::string miller_program() {
  const fs::path linked = own_build_folder() / "tools/mlr";
  return fs::exists(linked) ? linked.string() : "mlr";
}

void require_text(const std::string& bytes, const std::vector<std::string>& lines) {
  if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xD0\xCF\x11\xE0")) {
    throw CommandError(kExitUsage, "is a spreadsheet's own file. Save it as \"CSV UTF-8\".");
  }
  for (std::size_t at = 0; at < lines.size(); ++at) {
    const std::string line = replace_all(lines[at], "\t", " ");
    if (printable(line) == line) continue;
    throw CommandError(
        kExitUsage,
        fmt::format(
            "has a control character, or is not UTF-8 text, in line {}. Save it as \"CSV UTF-8\".",
            at + 1));
  }
}

std::string clean_cell(const std::string& cell) {
  return trim(printable(replace_all(replace_all(cell, "\n", " "), "\u00A0", " ")));
}

[[noreturn]] void refuse_quoting(const std::string& errors) {
  static const std::regex kLine("line ([0-9]{1,9})");
  std::smatch parts;
  if (!std::regex_search(errors, parts, kLine)) {
    throw CommandError(kExitUsage, "cannot be read as CSV: " + clip(printable(trim(errors)), 200));
  }
  throw CommandError(kExitUsage, fmt::format("has a quotation mark in line {} that is not closed, "
                                             "or is in a cell that is not itself in quotes.",
                                             std::stoi(parts[1]) - 1));
}

// Names the cells 1, 2, 3 and so on. Miller can do that itself, but version 6.6 then drops the
// cells of a row that is longer than the first.
std::string numbering_row(const std::vector<std::string>& lines, char separator) {
  std::ptrdiff_t most = 0;
  for (const std::string& line : lines) most = std::max(most, std::ranges::count(line, separator));
  std::string row = "1";
  for (int column = 2; column <= most + 1; ++column) row += separator + std::to_string(column);
  return row;
}

std::vector<Row> split_rows(const std::vector<std::string>& lines, char separator) {
  const ScratchFolder folder(own_build_folder() / "scratch");
  write_file(folder.path() / "in",
             numbering_row(lines, separator) + '\n' + join(lines, "\n") + '\n');
  Invocation call{.arguments = {miller_program(), "-S", "--icsv", "--ifs",
                                std::string(1, separator), "--allow-ragged-csv-input", "--ojson",
                                "--no-auto-unflatten", "put", "-q", "tee > \"out\", $*", "in"},
                  .folder = folder.path()};
  call.environment.set("MLRRC", "__none__");
  const ProcessResult result = run_process(call);
  if (!result.succeeded()) refuse_quoting(result.errors);
  std::vector<Row> rows;
  if (!fs::exists(folder.path() / "out")) return rows;
  for (const auto& record : nlohmann::json::parse(read_file(folder.path() / "out"))) {
    Row row;
    for (int column = 1; record.contains(std::to_string(column)); ++column) {
      const auto& cell = record[std::to_string(column)];
      row.push_back(clean_cell(cell.is_string() ? cell.get<std::string>() : cell.dump()));
    }
    while (!row.empty() && row.back().empty()) row.pop_back();
    if (!row.empty()) rows.push_back(std::move(row));
  }
  return rows;
}

}  // namespace

void provide_table_reader(const Course& course) {
  const Invocation probe{.arguments = {"sh", "-c", "command -v \"$0\"", miller_program()}};
  if (run_process(probe).succeeded()) return;
  const Invocation provide{.arguments = {"bash", course.source() / "common/launcher/provide.sh",
                                         own_build_folder(), "roster"},
                           .streams = Streams::shown};
  if (!run_process(provide).succeeded()) throw CommandError(kExitNotJudged, "");
}

Table parse_table(const std::string& bytes, const std::function<bool(const Row&)>& is_header) {
  const std::vector<std::string> lines = split_lines(bytes);
  require_text(bytes, lines);
  Table best;
  std::optional<CommandError> failure;
  for (const char separator : {',', ';', '\t'}) {
    if (separator != ',' && bytes.find(separator) == std::string::npos) continue;
    std::vector<Row> rows;
    try {
      rows = split_rows(lines, separator);
    } catch (const CommandError& error) {
      failure = error;
      continue;
    }
    const auto end = rows.begin() + static_cast<long>(std::min(rows.size(), kMostTitleRows));
    const auto header = std::find_if(rows.begin(), end, is_header);
    if (header != end && header->size() >= best.header.size()) {
      best = {*header, {header + 1, rows.end()}};
    } else if (best.header.empty()) {
      best.rows = rows;
    }
  }
  if (failure && best.header.empty() && best.rows.empty()) throw CommandError(*failure);
  for (Row& row : best.rows) row.resize(std::max(row.size(), best.header.size()));
  return best;
}

}  // namespace warpwise::grader
