/// @file
/// A started program that cannot outlive its owner.
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "runner/system/environment.hpp"
#include "runner/system/files.hpp"

namespace warpwise::runner {

/// Unless it is interactive, a program has no input and its own process group, which ends with it.
enum class Streams {
  captured,
  shown,        ///< It writes to our standard output and error.
  interactive,  ///< It also shares our input and our place in the terminal's foreground.
};

/// What to start, and where.
struct Invocation {
  std::vector<std::string> arguments;  ///< The program first; no shell is involved.
  Environment environment;
  fs::path folder;  ///< Empty: the current one.
  Streams streams = Streams::captured;
  std::string input;  ///< For run_process(): standard input, at most 4 KiB.
  /// Its records go to a pipe with a name, which reaches even children that inherit no descriptor.
  bool descendants_report = false;
  bool is_on_its_own_path = false;  ///< It is searched for on the PATH of `environment`, not ours.
};

class Child {
 public:
  /// Each redirection is one of our descriptors and the number that the program knows it by.
  /// Throws CommandError if the program cannot be started.
  Child(const Invocation& invocation, const std::vector<std::pair<int, int>>& redirections);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  /// The status of waitpid(), once the program has ended.
  std::optional<int> poll_status();

  void send(int signal) const;

  struct Usage {
    double cpu_seconds = 0;
    std::size_t resident_bytes = 0;
  };

  /// The programs that an interactive one has started are never counted.
  Usage usage(bool with_children) const;

 private:
  /// True if the program and all of its group ended within about two seconds.
  bool await_end();

  pid_t pid_;
  bool owns_group_;
  std::optional<int> status_;
};

/// The two ends of a pipe. Neither is inherited unless it is redirected.
struct Pipe {
  Pipe();
  Descriptor reader;
  Descriptor writer;
};

}  // namespace warpwise::runner
