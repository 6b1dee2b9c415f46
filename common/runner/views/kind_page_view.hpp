/// @file
/// The page of a kind of finding, for where its links cannot be followed.
#pragma once

#include <string>

#include "runner/catalog/kind_pages.hpp"
#include "runner/views/terminal.hpp"

namespace warpwise::runner {

/// The line that follows a finding, with the command that prints its page.
std::string page_pointer(const std::string& kind, const Terminal& terminal);

/// What the page's title says after the kind.
std::string kind_summary(const KindPage& page);

/// The page as Markdown. Each link is written out as a command, or as a path in the course.
std::string kind_page_markdown(const KindPage& page);

/// The same, laid out as text.
std::string kind_page_view(const KindPage& page, const Terminal& terminal);

}  // namespace warpwise::runner
