// Parses the command line and runs one of the subcommands in commands/.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <csignal>
#include <iostream>

#include "runner/commands/command.hpp"
#include "runner/system/error.hpp"
#include "runner/system/interruption.hpp"
#include "runner/system/text.hpp"
#include "runner/toolchain/locate.hpp"
#include "runner/toolchain/recipe.hpp"

namespace warpwise::runner {
namespace {

using Words = std::vector<std::string>;

std::int64_t parse_positive(const std::string& option, const std::string& text) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size() || number < 1) {
    throw CommandError(kExitUsage,
                       option + " takes a positive whole number, not \"" + printable(text) + "\".");
  }
  return number;
}

void store(const Option& option, const Words& words) {
  // An unset shell variable must not quietly select a default.
  if (std::find(words.begin(), words.end(), "") != words.end()) {
    throw CommandError(kExitUsage, option.name + " cannot be empty.");
  }
  if (auto* const* list = std::get_if<Words*>(&option.value)) **list = words;
  if (auto* const* text = std::get_if<std::string*>(&option.value)) **text = words.back();
  if (auto* const* number = std::get_if<std::int64_t*>(&option.value)) {
    **number = parse_positive(option.name, words.back());
  }
}

void declare(CLI::App& parser, const Option& option) {
  if (bool* const* flag = std::get_if<bool*>(&option.value)) {
    parser.add_flag_callback(option.name, [flag = *flag] { *flag = true; }, option.help);
    return;
  }
  const CLI::callback_t callback = [option](const Words& words) {
    store(option, words);
    return true;
  };
  CLI::Option* declared = parser.add_option(option.name, callback, option.help);
  declared->type_name(option.value_name);
  if (auto* const* number = std::get_if<std::int64_t*>(&option.value); number && **number > 0) {
    declared->default_str(std::to_string(**number));
  }
  if (std::holds_alternative<Words*>(option.value)) {
    declared->take_all();
    if (!option.name.starts_with('-')) declared->expected(1, -1)->allow_extra_args();
  }
}

// False if the words only asked for help, which has then been printed.
bool parse(const CommandEntry& entry, Command& command, Words words) {
  if (Words* unparsed = command.unparsed_words()) {
    *unparsed = std::move(words);
    return true;
  }
  const auto dashes = std::find(words.begin(), words.end(), "--");
  if (Words* trailing = command.words_after_dashes(); trailing && dashes != words.end()) {
    trailing->assign(dashes + 1, words.end());
    words.erase(dashes, words.end());
  }
  command.take_foreign_words(words);
  CLI::App parser(entry.summary, "./course " + entry.name);
  for (const Option& option : command.options()) declare(parser, option);
  try {
    std::reverse(words.begin(), words.end());  // CLI11 takes them from the back.
    parser.parse(words);
    return true;
  } catch (const CLI::CallForHelp&) {
    std::cout << parser.help();
    return false;
  } catch (const CLI::ParseError& error) {
    throw CommandError(kExitUsage, printable(error.what()) + "\n./course " + entry.name +
                                       " --help lists the options.");
  }
}

void print_overview() {
  std::cout << "Warpwise, a hands-on CUDA course.\n\nUsage: ./course [COMMAND]\n\n"
               "Without a command: shows your progress and checks the current lesson.\n\n";
  std::vector<CommandEntry> entries = registered_commands();
  std::sort(entries.begin(), entries.end(), [](auto& a, auto& b) { return a.rank < b.rank; });
  for (const CommandEntry& entry : entries) {
    std::cout << "  " << std::left << std::setw(12) << entry.name << entry.summary << '\n';
  }
  std::cout << "\n./course COMMAND --help lists a command's options.\n"
               "Exit status: 0 passed, 1 not yet, 2 wrong usage, 3 could not judge.\n";
}

const CommandEntry& find_command(const std::string& name) {
  const auto distance = [&](const CommandEntry& entry) { return edit_distance(name, entry.name); };
  const CommandEntry& nearest =
      *std::min_element(registered_commands().begin(), registered_commands().end(),
                        [&](auto& a, auto& b) { return distance(a) < distance(b); });
  if (nearest.name == name) return nearest;
  std::string message = "there is no command \"" + clip(printable(name), 60) + "\".";
  if (distance(nearest) <= 2) {
    message += " Did you mean ./course " + nearest.name + "?";
  } else if (!name.empty() && std::isdigit(name[0] & 0xFF)) {
    message += " Did you mean ./course check " + printable(name) + "?";
  }
  throw CommandError(kExitUsage, message + "\n./course --help lists them.");
}

int dispatch(Words words) {
  if (words.empty()) return run_without_subcommand(locate_course());
  if (words[0] == "help" && words.size() > 1) words = {words[1], "--help"};
  if (words[0] == "--help" || words[0] == "-h" || words[0] == "help") {
    print_overview();
    return kExitPassed;
  }
  if (words[0] == "--version") {
    std::cout << "Warpwise " << Recipe(own_build_folder(), "toolchain").value("version") << '\n';
    return kExitPassed;
  }
  const CommandEntry& entry = find_command(words[0]);
  const std::unique_ptr<Command> command = entry.create();
  if (!parse(entry, *command, Words(words.begin() + 1, words.end()))) return kExitPassed;
  return command->run(locate_course());
}

int run_and_report(const Words& words) {
  try {
    const int exit_status = dispatch(words);
    if (HoldCtrlC::was_pressed()) throw Interrupted{SIGINT};
    return exit_status;
  } catch (const std::exception& error) {
    throw_if_interrupted();  // A closed pipe fails the write and sends SIGPIPE.
    std::cout.flush();
    return report_error(error);
  }
}

}  // namespace
}  // namespace warpwise::runner

int main(int argc, char** argv) {
  using namespace warpwise::runner;
  defer_interruptions();
  try {
    return run_and_report(Words(argv + 1, argv + argc));
  } catch (const Interrupted& interruption) {
    end_by(interruption);
  }
}
