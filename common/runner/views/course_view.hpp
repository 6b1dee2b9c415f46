/// @file
/// Progress, the list of lessons and hints on a terminal.
#pragma once

#include <string>

#include "runner/catalog/progress.hpp"
#include "runner/views/terminal.hpp"

namespace warpwise::runner {

/// One line, with a cell for each lesson.
std::string progress_bar(const Course& course, const Progress& progress, const Terminal& terminal);

/// One line for each lesson and practice problem; `current` is marked.
std::string lesson_list(const Course& course, const Progress& progress, const Lesson* current,
                        const Terminal& terminal);

/// The page to read and the file to edit.
std::string lesson_files(const Lesson& lesson, const Terminal& terminal);

/// Hint `number`, counted from 1, of the lesson's `hints`.
std::string hint_view(const std::vector<std::string>& hints, int number, const Terminal& terminal);

/// Markdown with its paragraphs wrapped again for this terminal.
std::string markdown_view(const std::string& markdown, const Terminal& terminal);

/// What is left to try after the last hint.
std::string advice_after_hints(const Lesson& lesson);

}  // namespace warpwise::runner
