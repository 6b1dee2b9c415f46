#include "runner/site/book.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "runner/catalog/kind_pages.hpp"
#include "runner/site/site_links.hpp"
#include "runner/system/text.hpp"
#include "runner/views/markup.hpp"

namespace warpwise::runner::html {
namespace {

struct Part {
  const char* id;
  const char* title;
  const char* introduction;
};

constexpr Part kParts[] = {
    {"lessons", "Lessons", "Take them in order: each uses only what the earlier ones have taught."},
    {"practice", "Practice",
     "Problems without guidance. Each needs only the lessons up to its number."},
    {"solutions", "Solutions", "Each answer, and why it is right. Try the exercise first."},
    {"findings", "Findings",
     "A finding is the report of one mistake. Each kind of finding has a page, with an example and "
     "the usual causes. `./course explain KIND` prints the same page in a terminal."},
    {"manual", "Manual", "For looking things up."}};

constexpr const char* kSearchForm =
    R"(<input id="book-query" type="search" aria-label="Words to find" )"
    R"(placeholder="A term, or a few words of an error message" autofocus>)"
    R"(<div id="book-results" aria-live="polite"></div>)"
    R"(<script src="book_index.js"></script><script src="book_search.js"></script>)";

std::string text_in(const fs::path& file) { return plain_source(try_read_file(file).value_or("")); }

std::string page_id(std::string name) {
  std::replace_if(
      name.begin(), name.end(), [](char letter) { return std::isalnum(letter & 0xFF) == 0; }, '_');
  return name;
}

// Doxygen puts a title in scripts and attributes too, so it cannot be a placeholder.
std::string plain_title(std::string title) {
  std::erase_if(title, [](char letter) { return contains("\\@#%&<>\"{}", {&letter, 1}); });
  return title;
}

std::string script_string(const std::string& text) {
  const std::string one_line = join(split_lines(text), " ");
  return '"' + replace_all(replace_all(printable(one_line), "\\", "\\\\"), "\"", "\\\"") + '"';
}

// Copies a file that is not a page into the site, so that the site can be moved.
std::string publish(const fs::path& root, const fs::path& file, const fs::path& site) {
  fs::path copy = "files" / file.lexically_relative(root);
  const std::string extension = ' ' + lower_case(file.extension().string()) + ' ';
  const bool is_interactive = extension == " .html " && file.parent_path() == root / "docs/explore";
  // A browser would offer to save source code, not show it.
  if (!is_interactive && !contains(" .svg .png .jpg .jpeg .gif .webp .pdf ", extension)) {
    copy += ".txt";
  }
  fs::create_directories((site / copy).parent_path());
  fs::copy_file(file, site / copy, fs::copy_options::skip_existing);
  return url_of(copy.string());
}

}  // namespace

Book::Book(const Course& course) : root_(course.root()) {
  add("index", "", root_ / "README.md");
  for (const Lesson& lesson : course.exercises()) {
    const std::string id = page_id(lesson.name);
    if (lesson.has_solution()) {
      add("solution_" + id, "solutions", lesson.solution_page(),
          fmt::format("\n\n## The whole file\n\n```cpp\n{}\n```\n",
                      trim(text_in(lesson.solution()))));
    }
    add("lesson_" + id, lesson.is_practice() ? "practice" : "lessons", lesson.page());
    pages_.back().closing = fmt::format(
        R"(The contract is \ref lessons/{}/exercise.hpp "exercise.hpp".)", lesson.folder());
    if (lesson.has_solution()) {
      pages_.back().closing +=
          fmt::format(R"( When you have passed, read \ref solution_{} "our solution".)", id);
    }
    hints_.push_back(lesson.page().replace_filename("hints.md"));
  }
  for (const KindPage& page : kind_pages(root_)) {
    add("finding_" + page_id(page.kind), "findings", page.file);
  }
  for (const fs::path& file : files_in(root_ / "docs", ".md")) {
    add("manual_" + page_id(file.stem().string()), "manual", file);
  }
  for (const auto& [id, name] : {std::pair{"manual_contributing", "CONTRIBUTING.md"},
                                 std::pair{"manual_code_map", "common/README.md"}}) {
    if (fs::exists(root_ / name)) add(id, "manual", root_ / name);  // A hand-out lacks the first.
  }
  link_neighbours("lessons");
  link_neighbours("practice");
  link_neighbours("solutions");
}

void Book::add(const std::string& id, const std::string& part, const fs::path& file,
               const std::string& appendix) {
  const std::string text = text_in(file) + appendix;
  pages_.push_back({id, part, file, text, sections_of(text)});
  std::string& title = pages_.back().sections[0].title;
  if (title.empty()) title = part.empty() ? "Warpwise" : id;
}

void Book::link_neighbours(const std::string& part) {
  const auto link = [](const char* relation, const char* word, const Page& page) {
    return fmt::format(R"(<a rel="{}" href="{}.html"><small>{}</small>{}</a>)", relation, page.id,
                       word, escape(page.sections[0].title));
  };
  Page* previous = nullptr;
  for (Page& page : pages_) {
    if (page.part != part) continue;
    if (previous) {
      page.neighbours += link("prev", "Previous", *previous);
      previous->neighbours += link("next", "Next", page);
    }
    previous = &page;
  }
}

std::string Book::resolve(const fs::path& from, const std::string& target, int line,
                          const fs::path& site) {
  if (is_outside_link(target)) return target;
  const auto broken = [&](const char* why) {
    problems_.push_back(fmt::format("{}:{}: the link to {} is broken: {}.",
                                    from.lexically_relative(root_).string(), line, target, why));
    return "";
  };
  const std::size_t hash = std::min(target.find('#'), target.size());
  const std::string anchor = path_of(target.substr(std::min(hash + 1, target.size())));
  const std::string name = path_of(target.substr(0, hash));
  fs::path file = name.starts_with('/') ? root_ / name.substr(1) : from.parent_path() / name;
  file = name.empty() ? from : file.lexically_normal();
  std::error_code error;
  if (!fs::exists(file, error)) return broken("there is no such file");
  if (*file.lexically_relative(root_).begin() == "..") return broken("it leaves the course");

  for (const Page& page : pages_) {
    if (page.file != file && page.file != file / "README.md") continue;
    if (anchor.empty() || anchor == page.sections[0].anchor) return page.id + ".html";
    for (const Section& section : page.sections) {
      if (section.anchor == anchor) return fmt::format("{}.html#{}", page.id, anchor);
    }
    return broken("that page has no such heading");
  }
  if (fs::is_regular_file(file, error)) return publish(root_, file, site);
  if (file / "" == root_ / "lessons/") return "lessons.html";
  if (file / "" == root_ / "solutions/") return "solutions.html";
  if (file / "" == root_ / kKindPagesFolder / "") return "findings.html";
  return file / "" == root_ / "docs/" ? "manual.html" : "";
}

std::string Book::translate(const fs::path& file, const std::string& text, const fs::path& site) {
  const auto resolver = [&](const std::string& target, int line) {
    return resolve(file, target, line, site);
  };
  return to_doxygen(text, resolver, placeholders_);
}

std::string Book::text_index() const {
  std::string script = "const bookIndex = [\n";
  for (const Page& page : pages_) {
    // A search for a term must not give an answer away.
    if (page.part == "solutions") continue;
    for (const Section& section : page.sections) {
      const bool is_top = &section == page.sections.data();
      script += fmt::format("{{url: {}, page: {}, title: {}, text: {}}},\n",
                            script_string(page.id + ".html" + (is_top ? "" : '#' + section.anchor)),
                            script_string(page.sections[0].title), script_string(section.title),
                            script_string(section.text));
    }
  }
  return script + "];\n";
}

void Book::stage(const fs::path& pages, const fs::path& site) {
  // Doxygen lists pages in the order of their files.
  int count = 0;
  const auto write_page = [&](const std::string& id, const std::string& title,
                              const std::string& body) {
    const std::string label = id == "index" ? "mainpage" : id;
    write_file(pages / fmt::format("{:03}_{}.md", count++, id),
               fmt::format("# {} {{#{}}}\n\n{}\n", plain_title(title), label, body));
  };
  for (const Part& part : kParts) {
    std::string list = fmt::format("{}\n\n", part.introduction);
    for (const Page& page : pages_) {
      if (page.part == part.id) list += fmt::format("- \\subpage {}\n", page.id);
    }
    if (contains(list, "\\subpage")) write_page(part.id, part.title, list);
  }
  write_page("find", "Search the text", placeholders_.hide(kSearchForm));
  for (const Page& page : pages_) {
    std::string body = translate(page.file, page.text, site) + "\n\n" + page.closing;
    if (!page.neighbours.empty()) {
      body += placeholders_.hide("<nav class=\"neighbours\">" + page.neighbours + "</nav>");
    }
    write_page(page.id, page.sections[0].title, body);
  }
  for (const fs::path& file : hints_) translate(file, text_in(file), site);
  write_file(site / "book_index.js", text_index());
}

void Book::finish(const fs::path& site) const {
  std::vector<std::string> ids = {"find"};
  for (const Page& page : pages_) ids.push_back(page.id);
  for (const std::string& id : ids) {
    const fs::path file = site / (id + ".html");
    write_file(file, placeholders_.reveal(read_file(file)));
  }
}

}  // namespace warpwise::runner::html
