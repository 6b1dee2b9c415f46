/// @file
/// Findings for editors and for CI.
#pragma once

#include <string>
#include <vector>

#include "report/report.hpp"
#include "runner/judge/verdict.hpp"

namespace warpwise::runner {

/// `path:line: error: message [kind]` on one line, then a `note:` for each related line.
std::string gcc_lines(const report::Finding& finding);

/// A SARIF 2.1.0 document. Paths below the current folder are relative to it. The help of each
/// rule is its page in the course at `course_root`.
std::string to_sarif(const std::vector<report::Finding>& findings, const fs::path& course_root);

/// The cause of the verdict first, then its warnings and notes. Each has a line of the answer.
std::vector<report::Finding> findings_of(const Verdict& verdict);

}  // namespace warpwise::runner
