/// @file
/// The Markdown pages of the site: which there are, their order, and the links between them.
#pragma once

#include <string>
#include <vector>

#include "runner/catalog/course.hpp"
#include "runner/site/markdown.hpp"

namespace warpwise::runner::html {

class Book {
 public:
  /// Reads README.md, the lessons, the solutions and the pages in docs/ and docs/findings/.
  explicit Book(const Course& course);

  /// Writes Doxygen's input to `pages`, and what the pages link to and the text index to `site`.
  void stage(const fs::path& pages, const fs::path& site);

  /// Completes what Doxygen wrote to `site`.
  void finish(const fs::path& site) const;

  /// The broken links that stage() met, each with its file and line.
  const std::vector<std::string>& problems() const { return problems_; }

 private:
  struct Page {
    std::string id;    ///< The site has it as id.html.
    std::string part;  ///< The id of the page that lists it.
    fs::path file;
    std::string text;
    std::vector<Section> sections;
    std::string closing;     ///< For Doxygen, as it is.
    std::string neighbours;  ///< HTML.
  };

  void add(const std::string& id, const std::string& part, const fs::path& file,
           const std::string& appendix = "");
  void link_neighbours(const std::string& part);
  std::string translate(const fs::path& file, const std::string& text, const fs::path& site);
  std::string resolve(const fs::path& from, const std::string& target, int line,
                      const fs::path& site);
  std::string text_index() const;

  fs::path root_;
  std::vector<Page> pages_;
  std::vector<fs::path> hints_;  ///< Their links are checked, but they stay out of the site.
  Placeholders placeholders_;
  std::vector<std::string> problems_;
};

}  // namespace warpwise::runner::html
