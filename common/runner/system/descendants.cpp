#include "runner/system/descendants.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <map>

namespace warpwise::runner {

// An orphan becomes the runner's own child, so none is missed.
void Descendants::send(int signal) {
  std::multimap<pid_t, pid_t> children;
  for (const pid_t process : numbers_in("/proc")) {
    const std::string status = try_read_file(fmt::format("/proc/{}/status", process)).value_or("");
    constexpr std::string_view kParent = "\nPPid:";
    if (const std::size_t at = status.find(kParent); at != std::string::npos) {
      children.emplace(std::strtol(status.c_str() + at + kParent.size(), nullptr, 10), process);
    }
  }
  for (std::vector<pid_t> parents = {getpid()}; !parents.empty();) {
    const auto [first, last] = children.equal_range(parents.back());
    parents.pop_back();
    for (auto child = first; child != last; ++child) {
      kill(child->second, signal);
      parents.push_back(child->second);
    }
  }
}

}  // namespace warpwise::runner
