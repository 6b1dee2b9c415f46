#include <regex>

#include "own_project.hpp"

namespace warpwise::runner {
namespace {

using ToolFormats = OwnProject;

TEST_F(ToolFormats, SimWritesLinesForAnEditorAndSarif) {
  write("mes sources/fill.cu", kProgram);
  const ProcessResult result = in_project(
      {"sim", "--format", "gcc", "--sarif", "out.sarif", "mes sources/fill.cu", "--", "x"});
  EXPECT_EQ(result.exit_status, 1);
  const std::string errors = '\n' + result.errors;
  EXPECT_TRUE(contains(errors, "\nmes sources/fill.cu:2: error: In kernel `fill`")) << errors;
  EXPECT_TRUE(contains(errors, " [out-of-bounds]\nmes sources/fill.cu:5: note: ")) << errors;

  const std::string page = read_file(fs::path(toolchain_.value("source")) / "docs/own-projects.md");
  const std::size_t start = page.find("```json") + std::string_view("```json").size();
  const auto task = nlohmann::json::parse(page.substr(start, page.find("```", start) - start));
  const std::regex matcher(
      task["tasks"][0]["problemMatcher"]["pattern"]["regexp"].get<std::string>());
  EXPECT_EQ(std::regex_replace(split_lines(result.errors).at(0), matcher, "$1|$2|$3|$5"),
            "mes sources/fill.cu|2|error|out-of-bounds");

  const nlohmann::json sarif = read_json(project_ / "out.sarif");
  EXPECT_EQ(sarif["version"], "2.1.0");
  const nlohmann::json& rule = sarif["runs"][0]["tool"]["driver"]["rules"].at(0);
  EXPECT_EQ(rule["shortDescription"]["text"], "an access outside an array");
  EXPECT_TRUE(says(rule["help"]["text"].get<std::string>(), "- The bounds check is missing."));
  EXPECT_TRUE(
      says(rule["help"]["markdown"].get<std::string>(), "- **The bounds check is missing.**"));
  const nlohmann::json& finding = sarif["runs"][0]["results"][0];
  EXPECT_EQ(finding["ruleId"], "out-of-bounds");
  EXPECT_EQ(finding["level"], "error");
  EXPECT_EQ(finding["locations"][0]["physicalLocation"].dump(),
            R"({"artifactLocation":{"uri":"mes%20sources/fill.cu","uriBaseId":"SRCROOT"},)"
            R"("region":{"startLine":2}})");
  EXPECT_TRUE(says(in_project({"sim", "--format", "xml", "fill.cu"}).errors, "text or gcc"));
}

TEST_F(ToolFormats, CheckGivesEveryFailureALine) {
  const std::string line = "\nlessons/03_matrix_add/exercise.cu:";
  const std::vector<std::string> check = {"check", "3", "--format", "gcc", "--sarif", "out.sarif"};
  EXPECT_TRUE(contains(course(check).output, line + "1: error: With "));
  EXPECT_EQ(read_json("out.sarif")["runs"][0]["results"][0]["ruleId"], "test-failed");

  put(add_.exercise(), "\nint x = y;\n");
  EXPECT_TRUE(
      says(course(check).output, line + "2: error: identifier \"y\" is undefined [compile-error]"));

  put(add_.exercise(), read_file(add_.solution()));
  EXPECT_EQ(course(check).exit_status, 0);
  EXPECT_EQ(read_json("out.sarif")["runs"][0]["results"].dump(), "[]");
}

}  // namespace
}  // namespace warpwise::runner
