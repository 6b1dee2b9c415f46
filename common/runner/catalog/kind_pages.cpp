#include "runner/catalog/kind_pages.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "runner/system/text.hpp"

namespace warpwise::runner {
namespace {

std::string spelled_as_kind(const std::string& name) {
  return replace_all(replace_all(lower_case(trim(name)), "_", "-"), " ", "-");
}

bool resembles_kind(const std::string& name, const std::string& kind) {
  constexpr std::size_t kShortestPart = 4;
  if (name.size() >= kShortestPart && (contains(kind, name) || contains(name, kind))) return true;
  return edit_distance(name, kind) <= (kind.size() > kShortestPart ? 2 : 1);
}

}  // namespace

std::vector<KindPage> kind_pages(const fs::path& root) {
  std::vector<KindPage> pages;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(root / kKindPagesFolder, error)) {
    if (entry.path().extension() == ".md" && entry.is_regular_file(error))
      pages.push_back({entry.path().stem(), entry.path()});
  }
  std::ranges::sort(pages, {}, &KindPage::kind);
  return pages;
}

std::optional<KindPage> find_kind_page(const fs::path& root, const std::string& name) {
  const std::string kind = spelled_as_kind(name);
  for (const KindPage& page : kind_pages(root)) {
    if (page.kind == kind) return page;
  }
  return std::nullopt;
}

std::string advice_on_kind(const fs::path& root, const std::string& name) {
  const std::string spelled = spelled_as_kind(name.substr(0, 100));
  std::vector<std::string> kinds;
  std::string nearest;
  for (const KindPage& page : kind_pages(root)) {
    kinds.push_back(page.kind);
    const bool is_nearer =
        nearest.empty() || edit_distance(spelled, page.kind) < edit_distance(spelled, nearest);
    if (is_nearer && resembles_kind(spelled, page.kind)) nearest = page.kind;
  }
  if (kinds.empty()) return "";
  return fmt::format("It is not a kind of finding either.{}\nThe kinds are: {}.",
                     nearest.empty() ? "" : " The nearest kind is " + nearest + '.',
                     join(kinds, ", "));
}

}  // namespace warpwise::runner
