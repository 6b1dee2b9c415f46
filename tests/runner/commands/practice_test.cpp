// Every command takes a practice problem, and none takes one unasked.
#include "runner/system/text.hpp"
#include "sandbox.hpp"

namespace warpwise::runner {
namespace {

class Practice : public Sandbox {
 protected:
  Practice() { copy_from_course(problem_); }

  void solve(const Lesson& lesson) const { put(lesson.exercise(), read_file(lesson.solution())); }

  std::string names_checked(std::vector<std::string> arguments) const {
    arguments.insert(arguments.end(), {"--solution", "--json", "verdict.json"});
    EXPECT_EQ(course(arguments).exit_status, 0);
    std::vector<std::string> names;
    const nlohmann::json verdict = read_json("verdict.json");
    for (const auto& lesson : verdict["lessons"]) names.push_back(lesson["name"]);
    return join(names, " ");
  }

  std::string packed_files() const {
    EXPECT_EQ(course({"pack"}).exit_status, 0);
    return read_file(root_ / "submission.zip");
  }

  const Lesson problem_{"03a_greyscale", root_, {}, add_.name};
};

TEST_F(Practice, IsOfferedAfterItsLessonAndNeverBlocksTheNext) {
  solve(add_);
  const std::string advice = course({"check", "3"}).output;
  EXPECT_TRUE(says(advice, "Practise, if you like: lessons/03_matrix_add/a_greyscale/README.md"));
  EXPECT_TRUE(says(advice, "Next: lessons/04_matrix_multiply/README.md"));

  const std::vector<std::string> lines = split_lines(course({"list"}).output);
  EXPECT_TRUE(says(lines.at(1), "  03a_greyscale "));
  EXPECT_TRUE(says(lines.at(1), "(easy)"));
  EXPECT_TRUE(says(lines.at(2), ">          04_matrix_multiply"));
  EXPECT_EQ(lines.back(), "[#-] 1 of 2 lessons passed");
}

TEST_F(Practice, HasProgressHintsAndAResetOfItsOwn) {
  solve(problem_);
  EXPECT_EQ(course({"check", "3a"}).exit_status, 0);
  EXPECT_TRUE(says(course({"list"}).output, "passed     03a_greyscale"));
  EXPECT_TRUE(says(course({"list"}).output, "0 of 2 lessons passed, 1 practice"));
  EXPECT_TRUE(says(course({"hint", "3a"}).output, "Need another? ./course hint 03a"));
  EXPECT_FALSE(contains(course({"hint", "3"}).output, "Hint 2"));
  EXPECT_TRUE(says(course({"solution", "3a"}).output, "Your file is the same as the solution."));
  EXPECT_TRUE(says(course({"reset", "3a"}).output, "kept as .course/kept/03a_greyscale/"));
  EXPECT_EQ(read_file(problem_.exercise()), read_file(problem_.starter()));
  EXPECT_TRUE(says(course({"check", "3b"}).errors, "Lesson 03 has 03a."));
}

TEST_F(Practice, IsCheckedWithOthersOnlyOnRequest) {
  EXPECT_EQ(names_checked({"check", "--all"}), "03_matrix_add 04_matrix_multiply");
  EXPECT_EQ(names_checked({"check", "3", "--practice"}), "03_matrix_add 03a_greyscale");
  EXPECT_EQ(names_checked({"check", "--all", "--practice"}),
            "03_matrix_add 03a_greyscale 04_matrix_multiply");
}

TEST_F(Practice, IsPackedOnceItIsStarted) {
  const std::string path = "lessons/03_matrix_add/a_greyscale/exercise.cu";
  EXPECT_FALSE(contains(packed_files(), path));
  solve(problem_);
  EXPECT_TRUE(contains(packed_files(), path));
}

TEST_F(Practice, RunsAndIsExplained) {
  solve(problem_);
  EXPECT_EQ(course({"run", "3a"}).exit_status, 0);
  EXPECT_TRUE(read_file(root_ / "03a_greyscale.bmp").starts_with("BM"));
  EXPECT_TRUE(says(course({"explain", "3a"}).output, "03a_greyscale.html"));
}

}  // namespace
}  // namespace warpwise::runner
