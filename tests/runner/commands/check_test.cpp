#include "sandbox.hpp"
#include "saved_files.hpp"

namespace warpwise::runner {
namespace {

using Check = Sandbox;

TEST_F(Check, WithoutACommandShowsProgressAndTheFirstLesson) {
  const ProcessResult result = course({});
  EXPECT_EQ(result.exit_status, 1);
  for (const char* phrase : {"0 of 2 lessons passed", "03 matrix add: not yet", "simulator (h100)",
                             "./course hint 03", "Edit lessons/03_matrix_add/exercise.cu"}) {
    EXPECT_TRUE(says(result.output, phrase));
  }
  EXPECT_FALSE(says(result.output, "\033"));
}

TEST_F(Check, APassIsRememberedUntilTheExerciseChanges) {
  const std::string answer = read_file(add_.solution());
  put(add_.exercise(), "\xEF\xBB\xBF// caf\xE9, café\r\n" + replace_all(answer, "\n", "\r\n"));
  Invocation check = command({"check", ".", "--json", "verdict.json"});
  check.folder = add_.exercise().parent_path();
  const ProcessResult result = run_process(check);
  EXPECT_EQ(result.exit_status, 0) << result.output << result.errors;
  EXPECT_TRUE(says(result.output, "Next: ../04_matrix_multiply/README.md"));

  const nlohmann::json verdict = read_json(check.folder / "verdict.json");
  EXPECT_EQ(verdict["version"], 1);
  EXPECT_EQ(verdict["lessons"][0]["name"], "03_matrix_add");
  EXPECT_EQ(verdict["lessons"][0]["passed"], true);
  EXPECT_EQ(verdict["lessons"][0]["devices"].dump(), R"(["simulator"])");
  EXPECT_EQ(verdict["lessons"][0]["tests"][0]["outcome"], "passed");
  EXPECT_EQ(verdict["lessons"][0]["findings"].dump(), "[]");
  EXPECT_TRUE(says(course({"hint"}).output, "04 matrix multiply"));

  put(add_.exercise(), "// caf\xE9, café\n" + answer);
  EXPECT_TRUE(says(course({"list"}).output, "passed   03_matrix_add"));
  put(add_.exercise(), answer + "// A new idea.\n");
  EXPECT_TRUE(says(course({"list"}).output, "> changed  03_matrix_add"));
}

TEST_F(Check, APassIsKeptUntilTheCodeOfItsContractChanges) {
  put(add_.exercise(), read_file(add_.solution()));
  EXPECT_EQ(course({"check", "3"}).exit_status, 0);
  const std::string contract = read_file(add_.contract());
  put(add_.contract(),
      "/* Once; more. */\n" + replace_all(contract, "///", "/// Reworded;") + "// End");
  EXPECT_TRUE(says(course({"list"}).output, "passed   03_matrix_add"));
  put(add_.contract(), contract + "void also_needed();\n");
  EXPECT_TRUE(says(course({"list"}).output, "changed  03_matrix_add"));
}

TEST_F(Check, TakesAFileHoweverItWasSaved) {
  for (const SavedFile& file : saved_files(read_file(add_.solution()))) {
    put(add_.exercise(), file.bytes);
    const ProcessResult result = course({"check", "3"});
    EXPECT_EQ(result.exit_status, 0) << file.name << result.output;
    EXPECT_TRUE(says(course({"list"}).output, "passed   03_matrix_add")) << file.name;
    EXPECT_TRUE(says(course({"solution", "3"}).output, file.comment)) << file.name;
    EXPECT_EQ(read_file(add_.exercise()), file.bytes);
  }
}

TEST_F(Check, SimAndExplainQuoteAFileHoweverItWasSaved) {
  for (const SavedFile& file : saved_files("#error reached\n")) {
    put("a.cu", file.bytes);
    EXPECT_TRUE(says(course({"sim", "a.cu"}).errors, "a.cu:2:2: error: #error reached"))
        << file.name;
    course({"explain", "3", "--file", "a.cu", "--html", file.name + ".html"});
    const std::string page = read_file(root_ / (file.name + ".html"));
    EXPECT_TRUE(says(page, file.comment)) << file.name;
    EXPECT_TRUE(says(page, "#error reached")) << file.name;
  }
}

TEST_F(Check, SolutionsLeaveProgressAloneAndNeedNoExercise) {
  fs::remove(add_.exercise());
  const ProcessResult result = course({"check", "--all", "--solution", "--json", "all.json"});
  EXPECT_EQ(result.exit_status, 0) << result.output << result.errors;
  EXPECT_TRUE(says(result.output, "2 of 2 passed"));
  EXPECT_EQ(read_json("all.json")["lessons"].size(), 2U);
  EXPECT_FALSE(fs::exists(root_ / ".course"));

  const ProcessResult missing = course({"check", "3"});
  EXPECT_EQ(missing.exit_status, 3);
  EXPECT_TRUE(says(missing.output, "./course reset 03"));
}

TEST_F(Check, JudgesAFileOfAnyNameWhateverTheShellHasSet) {
  const std::string name = "a, $(b)/`c` \"d\".txt";
  put(name, answer_with("poke<<<1, 1>>>(nullptr);", "__global__ void poke(int* p) { *p = 1; }"));
  Invocation check = command({"check", "3", "--file", name, "--json", "verdict.json"});
  check.environment.set("GTEST_FILTER", "*Nothing");
  check.environment.set("WARPWISE_CHECKS", "0");
  check.environment.set("WARPWISE_DEVICE", "gpu");
  const ProcessResult result = run_process(check);
  EXPECT_EQ(result.exit_status, 1) << result.errors;
  EXPECT_TRUE(says(result.output, name + ":1"));
  EXPECT_TRUE(says(result.output, "1 | __global__ void poke"));
  const nlohmann::json lesson = read_json("verdict.json")["lessons"][0];
  EXPECT_GT(lesson["tests"].size(), 1U);
  EXPECT_EQ(lesson["findings"][0]["locations"][0]["file"], name);
  EXPECT_FALSE(fs::exists(root_ / ".course"));
}

TEST_F(Check, ALessonWaitsForItsProgramsAndBlocksNothing) {
  put(add_.needs(), "sh  warpwise-tool\r\nInstall the tool.\r\n");
  put(add_.exercise(), read_file(add_.solution()));
  put(multiply_.exercise(), read_file(multiply_.solution()));
  const std::string list = course({"list"}).output;
  EXPECT_TRUE(says(list, "Matrix add (needs warpwise-tool)"));
  EXPECT_TRUE(says(list, ">          04_matrix_multiply"));

  const ProcessResult all = course({"check", "--all"});
  EXPECT_EQ(all.exit_status, 3);
  for (const char* phrase : {"04 matrix multiply: passed", "Install the tool.",
                             "lesson 03 needs warpwise-tool, not found on PATH"}) {
    EXPECT_TRUE(says(all.output, phrase));
  }
  EXPECT_EQ(course({}).exit_status, 3);

  fs::permissions(put("tools/warpwise-tool", ""), fs::perms::owner_all);
  Invocation installed = command({});
  installed.environment.prepend("PATH", root_ / "tools");
  EXPECT_TRUE(says(run_process(installed).output, "03 matrix add: passed"));
}

TEST_F(Check, CallsAFileByItsOwnName) {
  put("my try é.cu", answer_with("char* p; cudaMalloc(&p, 1); cudaMemset(p, 0, 2);"));
  EXPECT_TRUE(says(course({"check", "3", "--file", "my try é.cu"}).output, "at my try é.cu:3"));
}

TEST_F(Check, TwoAtOnceBothRecordTheirPasses) {
  put(add_.exercise(), read_file(add_.solution()));
  put(multiply_.exercise(), read_file(multiply_.solution()));
  Invocation both = command({});
  both.arguments = {"sh", "-c", R"("$0" check 3 & "$0" check 4; wait)", runner_program()};
  run_process(both);
  EXPECT_TRUE(says(course({"list"}).output, "2 of 2 lessons passed"));
  EXPECT_EQ(course({}).exit_status, 0);
  EXPECT_EQ(course({"reset"}).exit_status, 2);
}

TEST_F(Check, AnUnusableGpuDoesNotRevokeAPass) {
  Invocation check = command({"check", "3", "--solution"});
  check.environment.prepend("LD_LIBRARY_PATH", own_build_folder() / "tests/runner/broken_driver");
  const ProcessResult result = run_process(check);
  EXPECT_EQ(result.exit_status, 0) << result.errors;
  EXPECT_TRUE(says(result.output, "The GPU was not used: "));
}

TEST_F(Check, RefusesWrongUsageWithTheCause) {
  const std::pair<std::vector<std::string>, std::string> cases[] = {
      {{"check", "matrix_ad"}, "Nearest: 03_matrix_add"},
      {{"check", "99"}, "from 03_matrix_add to 04_matrix_multiply"},
      {{"check", ""}, "cannot be empty"},
      {{"chekc"}, "./course check?"},
      {{"check", "--fast"}, "--fast"},
      {{"check", "3", "4"}, "not expected: 4"},
      {{"check", "3", "--all"}, "not both"},
      {{"check", "--solution", "--file", "a.cu"}, "not both"},
      {{"check", "--file", "a.cu"}, "a.cu does not exist"},
      {{"check", "--file", "lessons"}, "is not a file"},
      {{"check", "--timeout", "-1"}, "positive whole number"},
      {{"check", "--json", "nowhere/a.json"}, "will not write"},
      {{"check", "--json", add_.exercise()}, "source file"}};
  for (const auto& [arguments, phrase] : cases) {
    const ProcessResult result = course(arguments);
    EXPECT_EQ(result.exit_status, 2) << phrase;
    EXPECT_TRUE(says(result.errors, phrase));
  }
}

class BadAnswer : public Sandbox {
 protected:
  /// Expects a failure that fits a screen, with a finding of `kind`, and returns the screen.
  std::string failure_of(const std::string& answer, const std::string& kind, int status = 1,
                         const char* seconds = "10") {
    put(add_.exercise(), answer);
    const ProcessResult result = course({"check", "3", "--json", "v.json", "--timeout", seconds});
    EXPECT_EQ(result.exit_status, status) << result.output << result.errors;
    EXPECT_LE(split_lines(result.output).size(), 24U) << result.output;
    const nlohmann::json lesson = read_json("v.json")["lessons"][0];
    EXPECT_EQ(lesson["passed"], false);
    EXPECT_EQ(lesson["findings"].at(0)["kind"], kind) << result.output;
    EXPECT_TRUE(says(result.output, "./course explain " + kind + '\n'));
    return result.output;
  }
};

TEST_F(BadAnswer, DoesNotCompile) {
  const std::string screen = failure_of(answer_with("first = 1;\nsecond = 2;"), "compile-error");
  EXPECT_TRUE(says(screen, "lessons/03_matrix_add/exercise.cu:3"));
  EXPECT_TRUE(says(screen, "identifier \"first\" is undefined"));
  EXPECT_FALSE(says(screen, "second"));
}

TEST_F(BadAnswer, EatsTheCompilersMemory) {
  EXPECT_TRUE(says(failure_of("#include \"/dev/zero\"\n", "compile-limit"),
                   "The compiler needed over 2048 MiB of memory"));
}

TEST_F(BadAnswer, RenamesTheFunction) {
  const std::string answer = replace_all(read_file(add_.solution()), "matrix_add(", "add(");
  EXPECT_TRUE(says(failure_of(answer, "link-error"), "Nothing defines matrix_add("));
}

TEST_F(BadAnswer, BringsItsOwnMain) {
  EXPECT_TRUE(says(failure_of(answer_with("", "int main() {}"), "link-error"), "main()"));
}

TEST_F(BadAnswer, ExitsCleanly) {
  EXPECT_TRUE(says(failure_of(answer_with("exit(0);"), "early-exit"), "never call exit()"));
}

TEST_F(BadAnswer, Crashes) {
  EXPECT_TRUE(says(failure_of(answer_with("*(volatile int*)8 = 1;"), "crash"), "exercise.cu:3"));
}

TEST_F(BadAnswer, LoopsOnTheHost) {
  const std::string answer = answer_with("for (volatile int go = 1; go;) {}");
  EXPECT_TRUE(says(failure_of(answer, "timeout", 1, "1"), "exercise.cu:3"));
}

TEST_F(BadAnswer, LoopsInAKernel) {
  const std::string answer =
      answer_with("spin<<<1, 32>>>(); cudaDeviceSynchronize();",
                  "__device__ volatile int go = 1; __global__ void spin() { while (go) {} }");
  const std::string screen = failure_of(answer, "timeout");
  EXPECT_TRUE(says(screen, "exercise.cu:1"));
  EXPECT_TRUE(says(screen, "(not reached)"));
}

TEST_F(BadAnswer, FloodsTheOutput) {
  const std::string answer = answer_with(R"(for (;;) printf("%4000d", 1);)", "#include <cstdio>");
  EXPECT_TRUE(says(failure_of(answer, "output-limit"), "32 MiB"));
}

TEST_F(BadAnswer, EatsTheMemory) {
  const std::string answer = answer_with("for (;;) memset(malloc(1 << 20), 1, 1 << 20);");
  EXPECT_TRUE(says(failure_of(answer, "memory-limit", 1, "60"), "2048 MiB"));
}

TEST_F(BadAnswer, UsesWhatTheSimulatorLacks) {
  const std::string answer = answer_with("cudaIpcCloseMemHandle(nullptr);");
  const std::string screen = failure_of(answer, "unsupported", 3);
  EXPECT_TRUE(says(screen, "could not judge"));
  EXPECT_FALSE(says(screen, "FAIL"));
}

}  // namespace
}  // namespace warpwise::runner
