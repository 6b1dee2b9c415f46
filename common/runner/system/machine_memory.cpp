#include "runner/system/machine_memory.hpp"

#include <algorithm>
#include <charconv>

#include "runner/system/text.hpp"

namespace warpwise::runner {
namespace {

// The names that one version of control groups has for the same things.
struct GroupFiles {
  std::string_view controller;  // As in /proc/self/cgroup.
  const char *mount, *limit, *usage, *active_cache, *inactive_cache;
};
constexpr GroupFiles kGroupVersions[] = {
    {"::", "sys/fs/cgroup", "memory.max", "memory.current", "active_file ", "inactive_file "},
    {":memory:", "sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes",
     "total_active_file ", "total_inactive_file "}};

std::string text_or_nothing(const fs::path& file) { return try_read_file(file).value_or(""); }

// The margin is what a program can fill between two looks, and still leaves room to report.
bool leaves_no_margin(std::size_t available, std::size_t total) {
  constexpr std::size_t kNarrowest = std::size_t{96} << 20, kWidest = std::size_t{512} << 20;
  return available < std::clamp(total / 16, kNarrowest, kWidest);
}

bool group_is_nearly_full(const fs::path& group, const GroupFiles& files) {
  const auto limit = number_after(text_or_nothing(group / files.limit), "");
  if (!limit) return false;
  const std::size_t usage = number_after(text_or_nothing(group / files.usage), "").value_or(0);
  const auto is_too_much = [&](std::size_t used) {
    return leaves_no_margin(*limit - std::min(*limit, used), *limit);
  };
  if (!is_too_much(usage)) return false;
  const std::string details = text_or_nothing(group / "memory.stat");
  const std::size_t cache = number_after(details, files.active_cache).value_or(0) +
                            number_after(details, files.inactive_cache).value_or(0);
  return is_too_much(usage - std::min(usage, cache));
}

}  // namespace

std::optional<std::size_t> number_after(std::string_view text, std::string_view label) {
  if (!text.starts_with(label)) {
    const std::size_t line = text.find('\n' + std::string(label));
    if (line == std::string_view::npos) return std::nullopt;
    text.remove_prefix(line + 1);
  }
  text.remove_prefix(std::min(text.find_first_not_of(" \t", label.size()), text.size()));
  std::size_t number = 0;
  if (std::from_chars(text.begin(), text.end(), number).ec != std::errc()) return std::nullopt;
  return number;
}

bool memory_is_nearly_full(const fs::path& root) {
  const std::string machine = text_or_nothing(root / "proc/meminfo");
  const auto bytes = [&](const char* label) {
    return number_after(machine, label).value_or(0) << 10;
  };
  if (contains(machine, "MemAvailable:") &&
      leaves_no_margin(bytes("MemAvailable:") + bytes("SwapFree:"), bytes("MemTotal:"))) {
    return true;
  }
  for (const std::string& line : split_lines(text_or_nothing(root / "proc/self/cgroup"))) {
    for (const GroupFiles& files : kGroupVersions) {
      const std::size_t at = line.find(files.controller);
      if (at == std::string::npos) continue;
      // The limit of every group above counts too. A container sees its own group at the top.
      fs::path group = fs::path(line.substr(at + files.controller.size())).relative_path();
      for (;; group = group.parent_path()) {
        if (group_is_nearly_full(root / files.mount / group, files)) return true;
        if (group.empty()) break;
      }
    }
  }
  return false;
}

}  // namespace warpwise::runner
