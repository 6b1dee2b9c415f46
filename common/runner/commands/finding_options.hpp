/// @file
/// The options `--format` and `--sarif`, which every command that has findings takes.
#pragma once

#include "runner/catalog/course.hpp"
#include "runner/commands/output_file.hpp"
#include "runner/system/option.hpp"
#include "runner/system/text.hpp"
#include "runner/views/finding_view.hpp"
#include "runner/views/tool_formats.hpp"

namespace warpwise::runner {

class FindingOptions {
 public:
  void add_to(std::vector<Option>& options) {
    options.push_back(
        {"--format", &format_, "text, or gcc for lines that an editor reads", "NAME"});
    options.push_back({"--sarif", &sarif_, "Write the findings to this file as SARIF", "FILE"});
  }

  /// Call before any work is done. Throws CommandError.
  void validate() const {
    if (format_ != "text" && !is_gcc()) {
      throw CommandError(kExitUsage,
                         "--format is text or gcc, not \"" + printable(format_) + "\".");
    }
    require_output_file("--sarif", sarif_);
  }

  bool is_gcc() const { return format_ == "gcc"; }

  /// On standard error.
  void print(const report::Finding& finding) {
    is_gcc() ? fmt::print(stderr, "{}", gcc_lines(finding)) : print_text_(finding);
  }

  void write_sarif(const Course& course, const std::vector<report::Finding>& findings) const {
    if (!sarif_.empty()) write_file(sarif_, to_sarif(findings, course.source()));
  }

 private:
  std::string format_ = "text";
  std::string sarif_;
  FindingPrinter print_text_;
};

}  // namespace warpwise::runner
