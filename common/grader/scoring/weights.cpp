#include "grader/scoring/weights.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "grader/scoring/settings_file.hpp"
#include "runner/system/text.hpp"

namespace warpwise::grader {
namespace {

LessonWeights lesson_weights_in(const nlohmann::json& json, const std::string& name) {
  if (json.is_number()) return {points_in(json, name)};
  require_object(json, name, {"points", "tests"});
  LessonWeights weights;
  if (json.contains("points")) weights.points = points_in(json["points"], "points of " + name);
  if (!json.contains("tests")) return weights;
  require_object(json["tests"], "tests of " + name);
  for (const auto& test : json["tests"].items()) {
    weights.tests[test.key()] = points_in(test.value(), test.key());
  }
  return weights;
}

std::map<std::string, LessonWeights> weights_in(const Course& course, const std::string& text) {
  const auto json = parse_settings(text);
  require_object(json, "the file", {"version", "lessons"});
  if (json.contains("version") && json["version"] != 1) refuse_settings("the version must be 1.");
  const auto lessons = json.value("lessons", nlohmann::json::object());
  require_object(lessons, "lessons");
  std::map<std::string, LessonWeights> weights;
  for (const auto& item : lessons.items()) {
    const std::string& name = course.find(item.key()).name;
    if (!weights.emplace(name, lesson_weights_in(item.value(), name)).second) {
      refuse_settings(name + " is listed twice.");
    }
  }
  return weights;
}

}  // namespace

std::map<std::string, LessonWeights> read_weights(const Course& course) {
  if (course.private_folder().empty()) return {};
  const fs::path file = course.private_folder() / "weights.json";
  try {
    if (fs::exists(file)) return weights_in(course, read_file(file));
    for (const auto& entry : fs::directory_iterator(course.private_folder())) {
      const std::string name = entry.path().filename();
      if (lower_case(name).starts_with("weights")) refuse_settings("rename " + name + " to this.");
    }
    return {};
  } catch (const std::exception& error) {
    refuse_settings(fmt::format("{}: {}", file.string(), error.what()));
  }
}

}  // namespace warpwise::grader
