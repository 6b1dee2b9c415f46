#include "runner/views/course_view.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "runner/system/text.hpp"

namespace warpwise::runner {
namespace {

// A page's heading may repeat the number: "07. Coalescing", "Lesson 7: Coalescing".
std::string title_without_number(const Lesson& lesson) {
  std::string title = lesson.title();
  if (title.starts_with("Lesson ")) title.erase(0, title.find(' ') + 1);
  const std::string first_word = title.substr(0, title.find(' '));
  if (first_word == lesson.number() ||
      first_word.find_first_not_of("0123456789.:") == std::string::npos) {
    title.erase(0, first_word.size());
  }
  return printable(trim(title));
}

std::string indented_name(const Lesson& lesson) {
  return lesson.is_practice() ? "  " + lesson.name : lesson.name;
}

bool starts_list_item(const std::string& line) {
  const std::size_t end = line.find_first_not_of("0123456789");
  return line.starts_with("- ") || line.starts_with("* ") ||
         (end != 0 && end != std::string::npos && line.compare(end, 2, ". ") == 0);
}

// Its later lines start below its first word.
std::string list_item_view(const std::string& item, const Terminal& terminal) {
  std::string lead = item.substr(0, item.find(' ') + 1);
  const int room = terminal.text_width() - 2 - width_of(lead);
  std::string text;
  for (const std::string& line : wrap(trim(item.substr(lead.size())), room)) {
    text += fmt::format("  {}{}\n", lead, line);
    lead.assign(lead.size(), ' ');
  }
  return text;
}

}  // namespace

std::string progress_bar(const Course& course, const Progress& progress, const Terminal& terminal) {
  std::string cells;
  for (const Lesson& lesson : course.lessons()) {
    cells += progress.standing(lesson) == Standing::passed ? terminal.paint(Style::green, "#")
                                                           : terminal.paint(Style::dim, "-");
  }
  const auto practised = std::ranges::count_if(course.exercises(), [&](const Lesson& problem) {
    return problem.is_practice() && progress.standing(problem) == Standing::passed;
  });
  return fmt::format("[{}] {} of {} lessons passed{}\n", cells, progress.passed_count(),
                     course.lessons().size(),
                     practised > 0 ? fmt::format(", {} practice", practised) : "");
}

std::string lesson_list(const Course& course, const Progress& progress, const Lesson* current,
                        const Terminal& terminal) {
  std::size_t name_width = 0;
  for (const Lesson& lesson : course.exercises()) {
    name_width = std::max(name_width, indented_name(lesson).size());
  }
  std::string text;
  for (const Lesson& lesson : course.exercises()) {
    const Standing standing = progress.standing(lesson);
    std::string mark = "       ";
    if (standing == Standing::passed) mark = terminal.paint(Style::green, "passed ");
    if (standing == Standing::stale) mark = terminal.paint(Style::yellow, "changed");
    std::string entry =
        fmt::format("{:{}}  {}", indented_name(lesson), name_width, title_without_number(lesson));
    if (const std::string word = lesson.difficulty(); !word.empty()) entry += " (" + word + ")";
    if (const std::string missing = lesson.missing_programs(); !missing.empty()) {
      entry += " (needs " + printable(missing) + ")";
    }
    text += fmt::format("{} {}  {}\n", current && lesson.name == current->name ? '>' : ' ', mark,
                        clip(entry, terminal.columns - 11));
  }
  return text;
}

std::string lesson_files(const Lesson& lesson, const Terminal& terminal) {
  return fmt::format("Read {}\nEdit {}\n", terminal.paint(Style::cyan, shown_path(lesson.page())),
                     terminal.paint(Style::cyan, shown_path(lesson.exercise())));
}

std::string hint_view(const std::vector<std::string>& hints, int number, const Terminal& terminal) {
  return fmt::format(
      "{}\n{}", terminal.paint(Style::bold, fmt::format("Hint {} of {}", number, hints.size())),
      markdown_view(hints.at(number - 1), terminal));
}

std::string advice_after_hints(const Lesson& lesson) {
  return fmt::format("Still stuck? ./course {} {}", lesson.has_solution() ? "solution" : "explain",
                     lesson.number());
}

std::string markdown_view(const std::string& markdown, const Terminal& terminal) {
  std::string text;
  std::string paragraph;
  bool in_code = false;
  const auto end_paragraph = [&] {
    text += starts_list_item(paragraph) ? list_item_view(paragraph, terminal)
                                        : terminal.paragraph(paragraph);
    paragraph.clear();
  };
  for (const std::string& line : split_lines(markdown)) {
    const bool is_laid_out =
        in_code || line.starts_with('|') || (line.starts_with("    ") && paragraph.empty());
    if (!in_code && line.starts_with("<!--")) continue;
    if (trim(line).starts_with("```")) {
      end_paragraph();
      in_code = !in_code;
    } else if (is_laid_out) {
      end_paragraph();
      text += "    " + printable(line) + '\n';
    } else if (line.starts_with('#')) {
      end_paragraph();
      const std::string heading = line.substr(std::min(line.find(' '), line.size()));
      text += "  " + terminal.paint(Style::bold, printable(trim(heading))) + '\n';
    } else if (trim(line).empty()) {
      end_paragraph();
      if (!text.empty() && !text.ends_with("\n\n")) text += '\n';
    } else {
      if (starts_list_item(line)) end_paragraph();
      paragraph += (paragraph.empty() ? "" : " ") + trim(line);
    }
  }
  end_paragraph();
  if (text.ends_with("\n\n")) text.pop_back();
  return text;
}

}  // namespace warpwise::runner
