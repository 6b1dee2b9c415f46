#include "grader/scoring/record_book.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <random>

#include "report/json.hpp"
#include "runner/system/error.hpp"
#include "runner/toolchain/recipe.hpp"

namespace warpwise::grader {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Fault, kind, message, lines)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TestAttempt, name, outcome, fault, reached)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Attempt, build_fault, tests, notes, review, trouble, seconds,
                                   longest_test_seconds, peak_bytes)

namespace {

constexpr int kRecordVersion = 1;

std::string digest(const std::string& text) {
  return fmt::format("{:016x}", std::hash<std::string>()(text));
}

// What is too large to read, or is a folder, is a library's and not the course's.
std::string digest_of_file(const fs::path& path) {
  std::error_code error;
  if (!fs::is_regular_file(path, error)) return path;
  return digest(try_read_file(path).value_or(std::to_string(fs::file_size(path, error))));
}

}  // namespace

std::int64_t draw_seed() { return std::int64_t{std::random_device()()} + 1; }

std::string fingerprint_of(const Conditions& conditions) {
  std::string text = fmt::format("{} {} {} {}", conditions.lesson.name, conditions.seed,
                                 conditions.test_seconds, conditions.memory_bytes);
  for (const fs::path& part : conditions.parts) text += digest_of_file(part);
  for (const std::string& test : conditions.tests) text += test;
  text += digest_of_file(own_build_folder() / "recipes" / "toolchain.txt");
  return digest(text);
}

RecordBook::RecordBook(fs::path folder)
    : folder_(std::move(folder)), lock_(lock_file(folder_ / ".lock")) {
  // Where students' code is only another user, this keeps it away from the others' answers.
  fs::create_directories(folder_ / "attempts");
  std::error_code error;
  fs::permissions(folder_ / "attempts", fs::perms::owner_all, error);
}

std::int64_t RecordBook::choose_seed(std::int64_t wanted, bool fresh) const {
  const fs::path file = folder_ / "state.json";
  if (wanted == 0 && !fresh && fs::exists(file)) {
    const auto state = nlohmann::json::parse(read_file(file), nullptr, false);
    if (state.is_object() && state.contains("seed") && state["seed"].is_number_integer() &&
        state.contains("version") && state["version"] == kRecordVersion) {
      return state["seed"];
    }
    throw CommandError(kExitNotJudged,
                       fmt::format("{} is damaged, or from a newer release. Give the seed of the "
                                   "earlier grades with --seed, or start again with --fresh.",
                                   file.string()));
  }
  const std::int64_t seed = wanted > 0 ? wanted : draw_seed();
  publish(file, report::dump({{"version", kRecordVersion}, {"seed", seed}}) + '\n');
  return seed;
}

fs::path RecordBook::place_for(const std::string& fingerprint, const std::string& answer) const {
  // The digest is not cryptographic, so the texts are compared.
  for (int rival = 0;; ++rival) {
    fs::path copy = folder_ / "attempts" / fmt::format("{}-{}.cu", digest(answer), rival);
    const std::optional<std::string> kept = try_read_file(copy);
    if (!kept) write_file(copy, answer);
    if (!kept || *kept == answer) return copy.replace_extension(fingerprint + ".json");
  }
}

fs::path RecordBook::publish(const fs::path& file, const std::string& text) const {
  std::error_code error;
  fs::path kept;
  if (fs::is_regular_file(file, error) && !is_within(file, "/dev")) {
    if (try_read_file(file) == text) return kept;
    // Copied over a name that keep_copy() has reserved, because it may be too large to read.
    kept = keep_copy(folder_ / "kept", file.stem(), file.extension(), "");
    fs::copy_file(file, kept, fs::copy_options::overwrite_existing);
  }
  write_file(file, text);
  return kept;
}

std::optional<Attempt> load_attempt(const fs::path& place) {
  try {
    auto json = nlohmann::json::parse(try_read_file(place).value_or(""));
    if (json.at("version") != kRecordVersion) return std::nullopt;
    // The first release wrote neither key.
    json.emplace("notes", nlohmann::json::array());
    for (nlohmann::json& test : json.at("tests")) test.emplace("reached", true);
    return json.get<Attempt>();
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

void save_attempt(const fs::path& place, const Attempt& attempt) {
  nlohmann::json json = attempt;
  json["version"] = kRecordVersion;
  write_file(place, report::dump(json) + '\n');
}

}  // namespace warpwise::grader
