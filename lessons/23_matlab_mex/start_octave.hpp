/// @file
/// How the demo and the tests of lesson 23 start GNU Octave. Your answer does not need this.
#pragma once

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <vector>

/// Tells the course's start-up code to leave CUDA unstarted in this process.
extern "C" [[gnu::used]] inline const bool warpwise_replaces_itself = true;

/// `text` as a string literal of Octave's language.
inline std::string octave_string(const std::string& text) {
  std::string literal = "'";
  for (const char letter : text) literal.append(letter == '\'' ? 2 : 1, letter);
  return literal + "'";
}

/// Puts `entry` first in the environment variable `name`, a list with colons.
inline void prepend_to_variable(const char* name, const std::string& entry) {
  const char* rest = std::getenv(name);
  setenv(name, (rest != nullptr && *rest != '\0' ? entry + ':' + rest : entry).c_str(), 1);
}

/// Turns this process into Octave, which runs `code` with the answer's MEX file on its path.
/// If this program runs on the simulator, so does Octave. Returns an exit status if Octave is
/// missing.
inline int start_octave(const std::string& code, const std::vector<std::string>& options = {}) {
  // tests/lessons/23_matlab_mex/find_octave.sh says why.
  const std::string newest_cxx = "libwarpwise_newest_cxx.so";
  if (std::filesystem::exists(WARPWISE_OCTAVE_FOLDER "/" + newest_cxx)) {
    prepend_to_variable("LD_LIBRARY_PATH", WARPWISE_OCTAVE_FOLDER);
    prepend_to_variable("LD_PRELOAD", newest_cxx);
  }

  const std::string answer = std::filesystem::read_symlink("/proc/self/exe").string() + "_mex";
  std::vector<std::string> words = {
      "octave-cli", "--norc", "--quiet", "--no-history", "--no-window-system", "--path",
      answer,       "--eval", code};
  words.insert(words.end(), options.begin(), options.end());
  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
  execvp(arguments[0], arguments.data());
  std::perror("cannot start octave-cli, which is part of GNU Octave");
  return 3;
}
