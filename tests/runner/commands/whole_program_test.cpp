// Answers with their own main(), which the tests start as a child.
#include <csignal>

#include "runner/system/text.hpp"
#include "sandbox.hpp"

namespace warpwise::runner {
namespace {

class WholeProgram : public Sandbox {
 protected:
  WholeProgram() {
    const fs::path source = Recipe(own_build_folder(), "toolchain").value("source");
    for (const fs::path folder : {"lessons/02_vector_add", "lessons/02_vector_add/a_saxpy"}) {
      for (const char* file : {"exercise.hpp", "README.md"})
        put(folder / file, read_file(source / folder / file));
    }
    solution_ = read_file(source / "solutions/02_vector_add/a_saxpy/solution.cu");
  }

  // A program whose line 3 is `statement`.
  static std::string main_with(const std::string& statement) {
    return "#include <unistd.h>\n#include <cstdio>\nint main() { " + statement + " }\n";
  }

  /// Expects a failure that fits a screen, with a finding of `kind`, and returns the screen.
  std::string failure_of(const std::string& answer, const std::string& kind, int status = 1,
                         const char* seconds = "10") {
    put(exercise_, answer);
    const ProcessResult result = course({"check", "2a", "--json", "v.json", "--timeout", seconds});
    EXPECT_EQ(result.exit_status, status) << result.output << result.errors;
    EXPECT_LE(split_lines(result.output).size(), 24U) << result.output;
    EXPECT_EQ(read_json("v.json")["lessons"][0]["findings"].at(0)["kind"], kind) << result.output;
    return result.output;
  }

  const fs::path exercise_ = "lessons/02_vector_add/a_saxpy/exercise.cu";
  std::string solution_;
};

TEST_F(WholeProgram, RunsWithItsInputAndArguments) {
  put(exercise_, R"(#include <cstdio>
      int main(int, char** argv) { return printf("%s %c", argv[1], getchar()); })");
  Invocation run = command({"run", "2a", "--", "first"});
  run.input = "x";
  const ProcessResult result = run_process(run);
  EXPECT_EQ(result.output, "first x");
  EXPECT_EQ(result.exit_status, 7);
}

TEST_F(WholeProgram, IsDrawnByExplain) {
  put(exercise_, solution_);
  EXPECT_TRUE(says(course({"explain", "2a", "--html", "page.html"}).output, "passed"));
  const std::string page = read_file(root_ / "page.html");
  EXPECT_TRUE(says(page, "device_y"));
  EXPECT_TRUE(says(page, "Timeline, in modelled time"));
}

TEST_F(WholeProgram, NeedsAMain) {
  EXPECT_TRUE(says(failure_of("__global__ void saxpy() {}\n", "link-error"), "has no main()"));
}

TEST_F(WholeProgram, CannotIncludeSupport) {
  EXPECT_TRUE(says(failure_of("#include \"support/ceil_div.hpp\"\n" + solution_, "compile-error"),
                   "must build with plain nvcc"));
}

TEST_F(WholeProgram, Crashes) {
  EXPECT_TRUE(says(failure_of(main_with("*(volatile int*)8 = 1;"), "crash"), "exercise.cu:3"));
}

TEST_F(WholeProgram, LoopsForEverAndLeavesNoProcess) {
  const std::string answer = main_with(
      R"(FILE* file = fopen(getenv("PID_FILE"), "w"); fprintf(file, "%d", getpid()); fclose(file); )"
      "for (volatile int go = 1; go;) {}");
  setenv("PID_FILE", (root_ / "pid").c_str(), 1);
  const std::string screen = failure_of(answer, "timeout", 1, "1");
  unsetenv("PID_FILE");
  EXPECT_TRUE(says(screen, "still running after 1 second"));
  EXPECT_TRUE(says(screen, "exercise.cu:3"));
  EXPECT_NE(kill(std::stoi(read_file(root_ / "pid")), 0), 0);
}

TEST_F(WholeProgram, FloodsTheOutput) {
  EXPECT_TRUE(
      says(failure_of(main_with(R"(for (;;) printf("%4000d", 1);)"), "output-limit"), "32 MiB"));
}

TEST_F(WholeProgram, EatsTheMemory) {
  const std::string answer = main_with("for (;;) memset(malloc(1 << 20), 1, 1 << 20);");
  EXPECT_TRUE(says(failure_of(answer, "memory-limit", 1, "60"), "2048 MiB"));
}

TEST_F(WholeProgram, UsesWhatTheSimulatorLacks) {
  EXPECT_TRUE(says(failure_of(main_with("cudaIpcCloseMemHandle(nullptr);"), "unsupported", 3),
                   "could not judge"));
}

}  // namespace
}  // namespace warpwise::runner
