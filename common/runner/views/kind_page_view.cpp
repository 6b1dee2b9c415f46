#include "runner/views/kind_page_view.hpp"

#include <fmt/format.h>

#include "runner/system/text.hpp"
#include "runner/views/course_view.hpp"

namespace warpwise::runner {
namespace {

std::string where_link_leads(std::string_view target) {
  if (contains(target, "://")) return std::string(target);
  const fs::path file =
      (fs::path(kKindPagesFolder) / target.substr(0, target.find('#'))).lexically_normal();
  if (file.parent_path() != kKindPagesFolder) return file;
  return "./course explain " + file.stem().string();
}

// `text` starts with backticks. Returns the length of the code that they open, inline or fenced.
std::size_t length_of_code(std::string_view text) {
  const std::string_view fence = text.substr(0, text.find_first_not_of('`'));
  const std::size_t end = text.find(fence, fence.size());
  return end == std::string_view::npos ? fence.size() : end + fence.size();
}

// The length of the [words](target) that starts `text`, or 0.
std::size_t length_of_link(std::string_view text) {
  if (!text.starts_with('[')) return 0;
  const std::size_t middle = text.find(']'), end = text.find(')', middle);
  return end != std::string_view::npos && text[middle + 1] == '(' ? end + 1 : 0;
}

std::string without_links(std::string_view rest, bool keep_bold) {
  std::string result;
  while (!rest.empty()) {
    std::size_t length = 1;
    if (const std::size_t link = length_of_link(rest); link != 0) {
      const std::size_t middle = rest.find(']');
      const std::string_view target = rest.substr(middle + 2, link - middle - 3);
      result += rest.substr(1, middle - 1);
      if (!target.starts_with('#')) result += " (" + where_link_leads(target) + ')';
      length = link;
    } else if (!keep_bold && rest.starts_with("**")) {
      length = 2;
    } else {
      if (rest.starts_with('`')) length = length_of_code(rest);
      result += rest.substr(0, length);
    }
    rest.remove_prefix(length);
  }
  return result;
}

}  // namespace

std::string page_pointer(const std::string& kind, const Terminal& terminal) {
  return fmt::format("  To learn more: {}\n",
                     terminal.paint(Style::cyan, "./course explain " + printable(kind)));
}

std::string kind_summary(const KindPage& page) {
  const std::string text = plain_source(read_file(page.file));
  const std::string title = text.substr(0, text.find('\n'));
  const std::string start = "# " + page.kind + ": ";
  return title.starts_with(start) ? title.substr(start.size()) : page.kind;
}

std::string kind_page_markdown(const KindPage& page) {
  return without_links(plain_source(read_file(page.file)), true);
}

std::string kind_page_view(const KindPage& page, const Terminal& terminal) {
  return markdown_view(without_links(plain_source(read_file(page.file)), false), terminal);
}

}  // namespace warpwise::runner
