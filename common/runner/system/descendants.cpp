#include "runner/system/descendants.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <map>

#include "runner/system/files.hpp"
#include "runner/system/machine_memory.hpp"
#include "runner/system/text.hpp"

namespace warpwise::runner {

// An orphan becomes the runner's own child, so none is missed.
std::vector<Descendant> descendants() {
  std::multimap<pid_t, Descendant> children;
  for (const pid_t process : numbers_in("/proc")) {
    const std::string status = try_read_file(fmt::format("/proc/{}/status", process)).value_or("");
    if (contains(status, "\nState:\tZ") && number_after(status, "Threads:") == 1) continue;
    children.emplace(number_after(status, "PPid:").value_or(0),
                     Descendant{process, number_after(status, "VmRSS:").value_or(0) << 10});
  }
  std::vector<Descendant> found;
  for (std::vector<pid_t> parents = {getpid()}; !parents.empty();) {
    const auto [first, last] = children.equal_range(parents.back());
    parents.pop_back();
    for (auto child = first; child != last; ++child) {
      found.push_back(child->second);
      parents.push_back(child->second.process);
    }
  }
  return found;
}

void signal_descendants(int signal) {
  for (const Descendant& descendant : descendants()) kill(descendant.process, signal);
}

}  // namespace warpwise::runner
