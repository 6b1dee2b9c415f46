/// @file
/// What a subcommand is. To add one, put a file in this folder that defines a Command and a
/// Registration for it.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "runner/catalog/course.hpp"
#include "runner/catalog/course_options.hpp"

namespace warpwise::runner {

class Command {
 public:
  virtual ~Command() = default;

  virtual std::vector<Option> options() { return {}; }

  /// Where the words after `--` go. Null if there may be none.
  virtual std::vector<std::string>* words_after_dashes() { return nullptr; }

  /// Where all words after the command's name go, unparsed. Null to parse them.
  virtual std::vector<std::string>* unparsed_words() { return nullptr; }

  /// Removes the words that are meant for another program, before the rest are parsed.
  virtual void take_foreign_words(std::vector<std::string>& /*words*/) {}

  /// Returns the exit status, or throws CommandError.
  virtual int run(const Course& course) = 0;
};

struct CommandEntry {
  int rank;  ///< The place in `./course --help`.
  std::string name;
  std::string summary;
  std::unique_ptr<Command> (*create)();
};

inline std::vector<CommandEntry>& registered_commands() {
  static std::vector<CommandEntry> entries;
  return entries;
}

template <typename Subcommand>
struct Registration {
  Registration(int rank, const char* name, const char* summary) {
    registered_commands().push_back({rank, name, summary, []() -> std::unique_ptr<Command> {
                                       return std::make_unique<Subcommand>();
                                     }});
  }
};

/// What `./course` does without a subcommand.
int run_without_subcommand(const Course& course);

}  // namespace warpwise::runner
