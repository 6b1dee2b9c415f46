/// @file
/// Source lines and findings on a terminal.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "report/report.hpp"
#include "runner/views/terminal.hpp"

namespace warpwise::runner {

/// Each known location with its line of source. Lines of one file share a heading.
std::string quote_locations(const std::vector<report::Location>& locations,
                            const Terminal& terminal);

/// Severity and kind, the source and the message.
std::string finding_view(const report::Finding& finding, const Terminal& terminal);

/// Prints the findings of one run on standard error. The first of each kind names its page.
class FindingPrinter {
 public:
  void operator()(const report::Finding& finding);

 private:
  std::set<std::string> named_kinds_;
};

}  // namespace warpwise::runner
