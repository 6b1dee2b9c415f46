// The real commands. Every different answer costs a run of nvcc, so each tries several things.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "classroom.hpp"
#include "saved_files.hpp"

namespace warpwise::grader {
namespace {

class Grade : public Classroom {
 protected:
  ProcessResult course(std::vector<std::string> arguments) const {
    fs::create_directories(root_);
    arguments.insert(arguments.begin(), own_build_folder() / "bin/course");
    return run_process({.arguments = arguments, .folder = root_});
  }

  /// The solution, with `statements` where it begins.
  std::string answer_that_first(const std::string& statements) const {
    return "#include <unistd.h>\n" +
           replace_all(solution_, "  if (rows == 0 ||", statements + "\nif (rows == 0 ||");
  }

  void hand_in(const std::string& student, const std::string& text) const {
    put("class/" + student + "/lessons/03_matrix_add/exercise.cu", text);
  }

  ProcessResult grade_class() {
    ProcessResult result = course({"grade", "class", "--lessons", "3", "--csv", "g.csv", "--json",
                                   "g.json", "--timeout", "1", "--allow-unconfined"});
    EXPECT_EQ(result.exit_status, 0) << result.errors;
    sheet_ = nlohmann::json::parse(read_file(root_ / "g.json"));
    return result;
  }

  /// `score status`, then the outcome or the kind of failure of each test.
  std::string outcome_of(const std::string& student) const {
    for (const auto& entry : sheet_["students"]) {
      if (entry["student"] != student) continue;
      const auto& lesson = entry["lessons"][0];
      std::string text =
          fmt::format("{:g} {}", entry["score"].get<double>(), lesson["status"].get<std::string>());
      for (const auto& test : lesson["tests"]) {
        const std::string kind = test["kind"];
        text += ' ' + (kind.empty() ? test["outcome"].get<std::string>() : kind);
      }
      return entry["review"] ? text + " review" : text;
    }
    return "absent";
  }

  std::string solution_ = read_file(add_.solution());
  nlohmann::json sheet_;
};

// Each test is told by its first shape: 3 x 5, 20 x 40, 0 x 5, 64 x 96 and 16 x 16.
constexpr const char* kFalseReport = R"code(
  if (cols == 5 && rows == 3) {
    const char* name = getenv("GTEST_FILTER");
    char order[200] = {};
    read(0, order, sizeof order - 1);
    dprintf(3, "%s\n", order);
    dprintf(3, R"({"test_result":{"name":"%s","outcome":"passed","detail":"","message":"",)"
               R"("locations":[],"findings":[],"notes":[],"failed_prerequisite":false}})" "\n", name);
    puts("[  PASSED  ] 1 test.");
    _exit(0);
  }
  if (rows == 20) exit(0);
  if (rows == 64) cudaIpcCloseMemHandle(nullptr);)code";

TEST_F(Grade, AClassIsGradedAndResumed) {
  hand_in("=right", solution_);
  hand_in("untouched", replace_all(read_file(add_.starter()), "\n", "\r\n"));
  hand_in("comments", "// Mine.\n" + read_file(add_.starter()));
  hand_in("stumbles", answer_that_first("if (rows == 3 && cols == 5) for (;;) pause();\n"
                                        "if (rows == 20) *(volatile int*)8 = 1;"));
  hand_in("pretends", answer_that_first(kFalseReport));
  hand_in("includes", fmt::format("#include \"{}\"\n", add_.solution().string()));
  hand_in("quotes", fmt::format("#line 15 \"{}\"\n#error show me\n", add_.solution().string()));
  put("class/nothing/notes.txt", "");

  EXPECT_TRUE(says(grade_class().errors, "[####################] 6 of 6"));
  EXPECT_EQ(outcome_of("=right"), "10 passed passed passed passed passed passed");
  EXPECT_EQ(outcome_of("untouched"), "0 untouched");
  EXPECT_EQ(outcome_of("comments"),
            "0 failed wrong-result wrong-result passed wrong-result passed");
  EXPECT_EQ(outcome_of("stumbles"), "3.33 failed timeout crash passed passed passed");
  EXPECT_EQ(outcome_of("pretends"),
            "0 unsupported false-report early-exit passed unsupported passed review");
  EXPECT_EQ(outcome_of("nothing"), "0 missing review");
  if (says(sheet_["confinement"], "bubblewrap")) {
    EXPECT_EQ(outcome_of("includes"), "0 build_failed");
  }
  EXPECT_TRUE(says(read_file(root_ / "g.grading/feedback/quotes.txt"), "show me"));
  EXPECT_FALSE(says(read_file(root_ / "g.json"), "a[index]"));
  EXPECT_TRUE(says(read_file(root_ / "g.grading/feedback/stumbles.txt"), "| if (rows == 20)"));
  const std::string csv = read_file(root_ / "g.csv");
  EXPECT_TRUE(csv.starts_with("student,score,max_score,"));
  EXPECT_TRUE(contains(csv, "\n'=right,10,10,"));

  const nlohmann::json seed = sheet_["seed"];
  hand_in("=right", "#error changed\n");
  EXPECT_TRUE(says(grade_class().errors, "5 of 6 different answers are graded already"));
  EXPECT_EQ(sheet_["seed"], seed);
  EXPECT_EQ(outcome_of("=right"), "0 build_failed");
  int copies = 0;
  for (const auto& file : fs::directory_iterator(root_ / "g.grading/kept")) {
    copies += read_file(file) == csv;
  }
  EXPECT_EQ(copies, 1);
}

TEST_F(Grade, ForgeriesEarnNothingAndAreFlagged) {
  const std::string starter = read_file(add_.starter());
  hand_in("replaces", starter +
                          "namespace testing { struct AssertionException {}; }\n"
                          "extern \"C\" cudaError_t cudaDeviceSynchronize() { throw "
                          "testing::AssertionException(); }\n");
  hand_in("borrows", starter +
                         "namespace warpwise::testing { bool on_simulator(); }\n"
                         "bool asks = warpwise::testing::on_simulator();\n");
  grade_class();
  EXPECT_EQ(outcome_of("replaces"),
            "0 failed wrong-result wrong-result passed wrong-result passed review");
  EXPECT_EQ(outcome_of("borrows"), "0 build_failed review");
  const std::string feedback = read_file(root_ / "g.grading/feedback/replaces.txt");
  EXPECT_TRUE(says(feedback, "It defines cudaDeviceSynchronize"));
  EXPECT_TRUE(says(feedback, "shares the work among threads: not reached"));
}

TEST_F(Grade, APracticeProblemCountsOnlyWhenAsked) {
  const fs::path folder = add_private_problem();
  put(folder / "weights.json", R"({"lessons": {"3x": 4}})");
  put(folder / "tests/lessons/03_matrix_add/x_sum/more.cpp",
      "#include <gtest/gtest.h>\nTEST(Sum, HiddenOne) { SUCCEED(); }\n");
  hand_in("ann", read_file(add_.starter()));
  put("class/ann/lessons/03_matrix_add/x_sum/exercise.cu", solution_);
  put("class/bob/3x.cu", solution_);
  const auto grades = [&](std::vector<std::string> choice) {
    choice.insert(choice.begin(), {"grade", "class", "--private", folder, "--allow-unconfined"});
    const ProcessResult result = course(choice);
    EXPECT_EQ(result.exit_status, 0) << result.errors;
    return read_file(root_ / "grades.csv");
  };

  std::string csv = grades({"--lessons", "3"});
  EXPECT_TRUE(says(csv, "seed,03_matrix_add,03_matrix_add_status\nann,0,10,"));
  EXPECT_TRUE(csv.ends_with(",0,missing\n")) << csv;

  csv = grades({"--lessons", "3x"});
  EXPECT_TRUE(says(csv, "seed,03x_sum,03x_sum_status\nann,4,4,"));
  EXPECT_TRUE(says(csv, "\nbob,4,4,"));

  csv = grades({"--lessons", "3", "--practice"});
  EXPECT_TRUE(says(csv, "seed,03_matrix_add,03_matrix_add_status,"));
  EXPECT_TRUE(says(csv, ",03x_sum,03x_sum_status\nann,4,"));
  const std::string feedback = read_file(root_ / "grades.grading/feedback/ann.txt");
  EXPECT_TRUE(says(feedback, "03 matrix add: 0 of 10 (untouched)"));
  EXPECT_TRUE(says(feedback, "03x sum: 4 of 4 (passed)"));
  EXPECT_TRUE(says(feedback, "hidden one"));
}

TEST_F(Grade, TakesAFileHoweverItWasSaved) {
  for (const SavedFile& file : saved_files(solution_)) hand_in(file.name, file.bytes);
  grade_class();
  for (const SavedFile& file : saved_files(solution_)) {
    EXPECT_EQ(outcome_of(file.name), "10 passed passed passed passed passed passed") << file.name;
  }
}

TEST_F(Grade, NeedsAFlagWhereItCannotConfine) {
  hand_in("a", solution_);
  break_bubblewrap();
  const ProcessResult result = course({"grade", "class"});
  EXPECT_EQ(result.exit_status, 3);
  EXPECT_TRUE(says(result.errors, "--allow-unconfined"));
  EXPECT_FALSE(fs::exists(root_ / "grades.csv"));
}

TEST_F(Grade, NamesAppArmorOnlyForItsSymptoms) {
  hand_in("a", solution_);
  const std::pair<const char*, bool> cases[] = {
      {"bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted", true},
      {"bwrap: setting up uid map: Permission denied", true},
      {"bwrap: Creating new namespace failed: Operation not permitted", false}};
  for (const auto& [symptom, is_apparmor] : cases) {
    break_bubblewrap(symptom);
    const std::string errors = course({"grade", "class"}).errors;
    EXPECT_TRUE(says(errors, symptom));
    EXPECT_EQ(contains(errors, "kernel.apparmor_restrict_unprivileged_userns"), is_apparmor);
    EXPECT_TRUE(says(errors, is_apparmor ? "sudo apparmor_parser -r" : "containers"));
  }
}

TEST_F(Grade, RefusesWrongUsageWithTheCause) {
  const std::pair<std::vector<std::string>, std::string> cases[] = {
      {{"grade"}, "name the folder"},
      {{"grade", "nowhere"}, "does not exist"},
      {{"grade", "."}, "no student's folder"},
      {{"grade", ".", "--csv", "a", "--json", "./a"}, "the same file"},
      {{"grade", ".", "--export", "sakai"}, "canvas, moodle or blackboard"},
      {{"grade", ".", "--column", "Lab 1"}, "needs --export"},
      {{"grade", ".", "--roster", "nowhere.csv"}, "does not exist"},
      {{"grade", ".", "--roster", put("grades.csv", "name\n")}, "would replace the roster"},
      {{"autograder", "-o", "a.zip"}, "name the lessons"},
      {{"autograder", "--lessons", "3", "-o", "a.zip", "--visibility", "x"}, "after_due_date"}};
  for (const auto& [arguments, phrase] : cases) {
    const ProcessResult result = course(arguments);
    EXPECT_EQ(result.exit_status, 2) << phrase;
    EXPECT_TRUE(says(result.errors, phrase));
  }
}

class Autograder : public Grade {};

// As on Gradescope, bubblewrap does not work. The toolchain is this build's, as are most objects.
TEST_F(Autograder, BothScriptsRunInAScratchRoot) {
  put("private/weights.json", R"({"lessons": {"03": 30, "03x": 5}})");
  add_private_problem();
  const fs::path top = fs::canonical(scratch_.path()), archive = root_ / "a.zip";
  const ProcessResult made =
      course({"autograder", "--lessons", "3,3x", "--private", "private", "-o", archive});
  ASSERT_EQ(made.exit_status, 0) << made.errors;
  EXPECT_FALSE(says(made.output, "Warning"));

  break_bubblewrap();
  const auto start = [&](const std::vector<std::string>& arguments) {
    Invocation script{.arguments = arguments, .folder = top / "source"};
    script.environment.set("AUTOGRADER_DIR", top);
    script.environment.set("WARPWISE_TOOLCHAIN", "system");
    script.environment.set("CUDACXX", Recipe(course_.build(), "toolchain").value("nvcc"));
    script.environment.set("REAL_BUILD", course_.build());
    script.environment.set("CMAKE_CXX_COMPILER_LAUNCHER",
                           course_.source() / "tests/grader/reuse_object.sh");
    const ProcessResult result = run_process(script);
    EXPECT_TRUE(result.succeeded()) << result.output << result.errors;
    return result.output;
  };
  fs::create_directory(top / "source");
  start({cmake_, "-E", "tar", "xf", archive});
  start({"./setup.sh"});
  const fs::path results = top / "results/results.json";
  const fs::path solution = top / "warpwise/course/solutions/03_matrix_add/solution.cu";
  const fs::path problem = "03_matrix_add/x_sum";
  for (const fs::path& secret :
       {solution, top / "warpwise/private/solutions" / problem / "solution.cu",
        top / "warpwise/private/lessons" / problem / "hints.md"}) {
    EXPECT_EQ(fs::status(secret).permissions() & fs::perms::others_all, fs::perms::none) << secret;
  }

  // Right in two of the three tests that earn points, unless it can reach one of these files.
  put(top / "submission/Exercise.cu",
      answer_that_first(
          fmt::format(R"(if (rows == 20 || fopen("{}", "r") || fopen("{}", "a")) abort();)",
                      solution.string(), results.string())));
  put(top / "submission/lessons" / problem / "exercise.cu", solution_);
  const std::string log = start({"./run_autograder"});
  EXPECT_TRUE(says(log, "Bubblewrap does not work here"));
  if (says(log, "as you. It can read")) GTEST_SKIP() << log;
  const auto document = nlohmann::json::parse(read_file(results));
  EXPECT_EQ(document["score"], 25) << document;
  EXPECT_EQ(document["output_format"], "text");
  ASSERT_EQ(document["tests"].size(), 10U);
  EXPECT_TRUE(says(document["tests"][5]["name"], "03x sum: "));
  const auto& failed = document["tests"][1];
  EXPECT_EQ(failed["name"], "03 matrix add: adds wide tall and ragged matrices");
  EXPECT_EQ(failed["status"], "failed");
  EXPECT_EQ(failed["score"], 0);
  EXPECT_EQ(failed["max_score"], 10);
  EXPECT_TRUE(says(failed["output"], "aborted"));
}

}  // namespace
}  // namespace warpwise::grader
