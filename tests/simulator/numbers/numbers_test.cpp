// Simulates cases.cu, and holds its findings to its comments.
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <regex>
#include <sstream>

#include "report/json.hpp"
#include "runner/system/files.hpp"
#include "runner/system/process.hpp"

namespace warpwise::runner {
namespace {

struct Expectation {
  std::string kind;
  std::vector<std::string> texts;
  std::string missed_with;
  int first_line = 0, last_line = 0;
};

std::vector<Expectation> expectations_in(const fs::path& source) {
  const std::regex comment(" *// (finds|says|missed with): (.*)");
  std::vector<Expectation> expectations;
  std::istringstream lines(read_file(source));
  std::string line;
  for (int number = 1; std::getline(lines, line); ++number) {
    std::smatch match;
    if (std::regex_match(line, match, comment)) {
      if (match[1] == "finds") expectations.push_back({.kind = match[2], .first_line = number});
      if (match[1] == "says") expectations.back().texts.push_back(match[2]);
      if (match[1] == "missed with") expectations.back().missed_with = match[2];
    } else if ((line.empty() || line == "}") && !expectations.empty() &&
               expectations.back().last_line == 0) {
      expectations.back().last_line = number;
    }
  }
  return expectations;
}

std::vector<report::Finding> findings_of(const fs::path& source, const std::string& flag) {
  const ScratchFolder scratch(fs::current_path() / "scratch");
  const fs::path json = scratch.path() / "report.json";
  const ProcessResult process =
      run_process({.arguments = {WARPWISE_RUNNER, "sim", "--json", json, flag, "--extended-lambda",
                                 "-I", fs::path(WARPWISE_ROOT) / "common", source}});
  EXPECT_EQ(process.output, "done\n") << process.errors;
  return nlohmann::json::parse(read_file(json)).at("findings");
}

class Numbers : public testing::TestWithParam<const char*> {};

TEST_P(Numbers, EachCaseHasItsFindingAndNoOther) {
  const fs::path source = fs::path(WARPWISE_ROOT) / "tests/simulator/numbers/cases.cu";
  std::vector<report::Finding> findings = findings_of(source, GetParam());
  const std::vector<Expectation> expectations = expectations_in(source);
  ASSERT_FALSE(expectations.empty());
  for (const Expectation& expected : expectations) {
    SCOPED_TRACE("cases.cu:" + std::to_string(expected.first_line));
    const auto found = std::ranges::find_if(findings, [&](const report::Finding& finding) {
      const int line = finding.locations.at(0).line;
      return finding.kind == expected.kind && line > expected.first_line &&
             line < expected.last_line;
    });
    if (found == findings.end()) {
      EXPECT_EQ(expected.missed_with, GetParam()) << "There is no " << expected.kind << " finding.";
      continue;
    }
    EXPECT_EQ(found->severity == report::Severity::warning, found->kind == "not-finite");
    for (const std::string& text : expected.texts)
      EXPECT_NE(found->message.find(text), std::string::npos) << text << "\n" << found->message;
    findings.erase(found);
  }
  for (const report::Finding& finding : findings)
    ADD_FAILURE() << "cases.cu:" << finding.locations.at(0).line << ": " << finding.message;
}

INSTANTIATE_TEST_SUITE_P(Builds, Numbers, testing::Values("-O2", "-G"));

}  // namespace
}  // namespace warpwise::runner
