#include "grader/scoring/settings_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "runner/system/error.hpp"
#include "runner/system/text.hpp"

namespace warpwise::grader {

void refuse_settings(const std::string& why) { throw CommandError(kExitUsage, why); }

nlohmann::json parse_settings(const std::string& bytes) {
  using Event = nlohmann::json::parse_event_t;
  std::vector<std::set<std::string>> open_objects;
  const auto watch_keys = [&](int, Event event, const nlohmann::json& value) {
    if (event == Event::object_start) open_objects.emplace_back();
    if (event == Event::object_end) open_objects.pop_back();
    if (event == Event::key && !open_objects.back().insert(value).second) {
      refuse_settings(fmt::format("the key \"{}\" is given twice. Keep one of them.",
                                  printable(value.get<std::string>())));
    }
    return true;
  };
  return nlohmann::json::parse(plain_source(bytes), watch_keys, true, /*ignore_comments=*/true);
}

void require_object(const nlohmann::json& json, const std::string& what,
                    const std::vector<std::string>& keys) {
  if (!json.is_object()) refuse_settings(what + " must be an object in braces.");
  for (const auto& item : json.items()) {
    if (keys.empty() || std::ranges::count(keys, item.key()) > 0) continue;
    refuse_settings(fmt::format(R"({} has the key "{}", but takes only "{}".)", what,
                                printable(item.key()), join(keys, R"(" and ")")));
  }
}

double points_in(const nlohmann::json& json, const std::string& what) {
  constexpr double kMostPoints = 1e6;
  if (json.is_number() && json >= 0 && json <= kMostPoints) return json;
  refuse_settings(fmt::format("{} is {}, but must be a number from 0 to {}.", printable(what),
                              clip(json.dump(), 40), kMostPoints));
}

}  // namespace warpwise::grader
