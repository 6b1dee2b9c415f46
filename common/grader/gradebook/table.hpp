/// @file
/// Reads a table as a spreadsheet saves it. Miller does the parsing.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "grader/runner_names.hpp"
#include "runner/catalog/course.hpp"

namespace warpwise::grader {

using Row = std::vector<std::string>;

struct Table {
  Row header;             ///< Empty if no line was taken for one.
  std::vector<Row> rows;  ///< Not the empty ones. Each is at least as long as the header.
};

/// Installs Miller if it is missing. If that is not possible, says how and throws CommandError.
void provide_table_reader(const Course& course);

/// The header is the first row that `is_header` accepts, with commas, semicolons or tabs between
/// its cells. Cells are trimmed and printable. Throws CommandError with a sentence that has no
/// subject.
Table parse_table(const std::string& bytes, const std::function<bool(const Row&)>& is_header);

}  // namespace warpwise::grader
