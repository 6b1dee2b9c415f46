#include "runner/catalog/progress.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "report/json.hpp"
#include "runner/catalog/fingerprint.hpp"
#include "runner/system/error.hpp"

namespace warpwise::runner {
namespace {

constexpr int kProgressVersion = 1;

}  // namespace

Progress::Progress(const Course& course) : course_(course) {
  try {
    if (parse(try_read_file(file()).value_or(""))) return;
    std::error_code error;
    if (!fs::exists(file(), error)) return;
    const Descriptor lock = lock_file(course_.state() / "lock");
    load();
  } catch (const CommandError& error) {
    fmt::print(stderr, "course: progress was not read: {}\n", error.what());
  }
}

Standing Progress::standing(const Lesson& lesson) const {
  const auto entry = entries_.find(lesson.name);
  if (entry == entries_.end() || entry->second.passed.empty()) return Standing::open;
  const std::string answer = try_read_file(lesson.exercise()).value_or("");
  return is_fingerprint_of(entry->second.passed, lesson, answer) ? Standing::passed
                                                                 : Standing::stale;
}

int Progress::passed_count() const {
  int count = 0;
  for (const Lesson& lesson : course_.lessons()) count += standing(lesson) == Standing::passed;
  return count;
}

const Lesson* Progress::first_unfinished() const {
  const Lesson* postponed = nullptr;
  for (const Lesson& lesson : course_.lessons()) {
    if (standing(lesson) == Standing::passed) continue;
    if (lesson.missing_programs().empty()) return &lesson;
    if (!postponed) postponed = &lesson;
  }
  return postponed;
}

const Lesson* Progress::next_practice(const Lesson& exercise) const {
  const std::string& lesson = exercise.is_practice() ? exercise.parent : exercise.name;
  for (const Lesson& problem : course_.exercises()) {
    if (problem.parent != lesson || problem.name == exercise.name) continue;
    if (standing(problem) != Standing::passed) return &problem;
  }
  return nullptr;
}

const Lesson& Progress::choose(const std::string& name) const {
  if (!name.empty()) return course_.find(name);
  const Lesson* unfinished = first_unfinished();
  return unfinished ? *unfinished : course_.lessons().back();
}

int Progress::hints_seen(const Lesson& lesson) const {
  const auto entry = entries_.find(lesson.name);
  return entry == entries_.end() ? 0 : entry->second.hints;
}

void Progress::record_verdict(const Lesson& lesson, const std::string& answer, bool passed) {
  update(lesson, [&](Entry& entry) { entry.passed = passed ? fingerprint(lesson, answer) : ""; });
}

void Progress::record_hints(const Lesson& lesson, int count) {
  update(lesson, [&](Entry& entry) { entry.hints = std::max(entry.hints, count); });
}

void Progress::forget(const Lesson& lesson) {
  update(lesson, [](Entry& entry) { entry = {}; });
}

void Progress::update(const Lesson& lesson, const std::function<void(Entry&)>& change) {
  change(entries_[lesson.name]);
  try {
    const Descriptor lock = lock_file(course_.state() / "lock");
    load();
    change(entries_[lesson.name]);
    save();
  } catch (const CommandError& error) {
    fmt::print(stderr, "course: progress was not saved: {}\n", error.what());
  }
}

void Progress::load() {
  if (std::error_code error; !fs::exists(file(), error)) {
    entries_.clear();
    return;
  }
  const std::string text = read_file(file());
  if (parse(text)) return;
  const fs::path kept = keep_copy(course_.state(), "progress-damaged", ".json", text);
  const bool restored = parse(try_read_file(spare_file()).value_or(""));
  save();
  fmt::print(stderr, "course: the progress file was damaged; it is kept as {}.\n{}\n\n",
             shown_path(kept),
             restored ? "Your progress is restored from its spare copy."
                      : "Your exercises are untouched: ./course check --all marks them again.");
}

bool Progress::parse(const std::string& text) {
  try {
    const auto json = nlohmann::json::parse(text);
    const int version = json.at("version").get<int>();
    if (version > kProgressVersion) {
      throw CommandError(kExitNotJudged,
                         shown_path(file()) + " is from a newer Warpwise, and is left as it is.");
    }
    if (version < 1 || !json.at("lessons").is_object()) return false;
    std::map<std::string, Entry> entries;
    for (auto lesson = json["lessons"].begin(); lesson != json["lessons"].end(); ++lesson) {
      entries[lesson.key()] = {lesson->at("passed").get<std::string>(),
                               std::clamp(lesson->at("hints").get<int>(), 0, 100)};
    }
    entries_ = std::move(entries);
    return true;
  } catch (const nlohmann::json::exception&) {
    return false;
  }
}

void Progress::save() const {
  nlohmann::json json;
  json["version"] = kProgressVersion;
  json["lessons"] = nlohmann::json::object();
  for (const auto& [name, entry] : entries_) {
    json["lessons"][name]["passed"] = entry.passed;
    json["lessons"][name]["hints"] = entry.hints;
  }
  const std::string text = report::dump(json, 2) + '\n';
  write_file(file(), text);
  write_file(spare_file(), text);
}

}  // namespace warpwise::runner
