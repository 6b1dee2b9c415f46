#include "runner/system/environment.hpp"

#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>

#include "runner/system/files.hpp"
#include "runner/system/text.hpp"

namespace warpwise::runner {

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

bool is_runnable(const std::string& program) {
  const std::string folders = contains(program, "/") ? "." : variable("PATH");
  for (const std::string& folder : split_lines(replace_all(folders, ":", "\n"))) {
    const fs::path file = fs::path(folder) / program;
    std::error_code error;
    if (fs::is_regular_file(file, error) && access(file.c_str(), X_OK) == 0) return true;
  }
  return false;
}

Environment::Environment() {
  for (char** entry = environ; *entry; ++entry) entries_.emplace_back(*entry);
}

void Environment::set(const std::string& name, const std::string& value) {
  unset_starting_with(name + '=');
  entries_.push_back(name + '=' + value);
}

void Environment::prepend(const std::string& name, const std::string& entry) {
  std::string rest;
  for (const std::string& existing : entries_) {
    if (existing.starts_with(name + '=')) rest = existing.substr(name.size() + 1);
  }
  set(name, rest.empty() ? entry : entry + ':' + rest);
}

void Environment::unset_starting_with(std::string_view prefix) {
  std::erase_if(entries_, [&](const std::string& entry) { return entry.starts_with(prefix); });
}

void Environment::restore_saved(std::string_view prefix) {
  std::vector<std::string> saved;
  for (const std::string& entry : entries_) {
    if (entry.starts_with(prefix)) saved.push_back(entry.substr(prefix.size()));
  }
  if (saved.empty()) return;
  // A script can neither save nor change what it cannot name.
  for (const std::string& entry : entries_) {
    const auto end = std::ranges::find_if_not(
        entry, [](unsigned char letter) { return std::isalnum(letter) || letter == '_'; });
    if (end != entry.end() && *end != '=') saved.push_back(entry);
  }
  entries_ = std::move(saved);
}

}  // namespace warpwise::runner
