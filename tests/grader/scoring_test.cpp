#include "classroom.hpp"
#include "grader/results/grade_sheet.hpp"
#include "grader/scoring/progress_bar.hpp"
#include "grader/scoring/record_book.hpp"

namespace warpwise::grader {
namespace {

class Scoring : public Classroom {
 protected:
  /// A letter for each of the tests a, b, c ...: `p`assed, `f`ailed or `s`kipped.
  static Attempt attempt_with(const std::string& outcomes) {
    Attempt attempt;
    for (const char letter : outcomes) {
      attempt.tests.push_back({std::string(1, static_cast<char>('a' + attempt.tests.size())),
                               letter == 'p'   ? "passed"
                               : letter == 's' ? "skipped"
                                               : "failed"});
    }
    return attempt;
  }

  double score(const char* starter, const char* answer, const LessonWeights& weights = {},
               const char* solution = "pppp") const {
    LessonGrade grade;
    score_attempt(grade, make_rubric(add_, weights, attempt_with(starter), attempt_with(solution)),
                  attempt_with(answer));
    return grade.score;
  }

  auto weights_from(const std::string& text) const {
    return read_weights(
        course_.with_private(put("private/weights.json", text).parent_path(), true));
  }
};

TEST_F(Scoring, OnlyWhatTheStarterFailsEarnsPoints) {
  EXPECT_EQ(score("ppff", "ppff"), 0);
  EXPECT_EQ(score("ppff", "pppf"), 5);
  EXPECT_EQ(score("pfff", "pppf"), 6.67);
  EXPECT_EQ(score("pfff", "pppp"), 10);
}

TEST_F(Scoring, BreakingWhatWorkedCostsAShare) {
  EXPECT_EQ(score("ppff", "fppp"), 7.5);
  EXPECT_EQ(score("ppff", "ffpf"), 2.5);
  EXPECT_EQ(score("ppff", "ffff"), 0);
}

TEST_F(Scoring, ASkipEarnsNothingUnlessTheSolutionSkipsToo) {
  EXPECT_EQ(score("ffff", "ppps"), 7.5);
  EXPECT_EQ(score("fffs", "ppps", {}, "ppps"), 10);
}

TEST_F(Scoring, FollowsTheWeights) {
  const LessonWeights weights =
      weights_from(
          "\xEF\xBB\xBF{\"lessons\": {\"3\": {\"points\": 40,\r\n// why\r\n"
          R"("tests": {"a": 2, "d": 0}}, "coalescing": 2.5}})")
          .at(add_.name);
  EXPECT_EQ(score("ffff", "pfff", weights), 20);
  EXPECT_EQ(score("ffff", "pppf", weights), 40);
  EXPECT_EQ(weights_from(R"({"lessons": {"7": 2.5}})").at("07_coalescing").points, 2.5);
}

TEST_F(Scoring, RefusesWeightsThatItDoesNotUnderstand) {
  const std::pair<const char*, const char*> cases[] = {
      {R"({"lessons": {"3": -1}})", "must be a number from 0"},
      {R"({"lessons": {"3": {"points": "5"}}})", "must be a number"},
      {R"({"lessons": {"3": {"point": 5}}})", R"(the key "point")"},
      {R"({"lessons": {"3": 1, "03": 2}})", "listed twice"},
      {R"({"lessons": {"3": 1, "3": 2}})", R"(the key "3" is given twice)"},
      {R"({"lessons": {"3": {"tests": {"a": 1, "a": 2}}}})", R"(the key "a" is given twice)"},
      {R"({"lessons": {"matrix_ad": 1}})", "Nearest: 03_matrix_add"},
      {R"({"version": 2})", "version must be 1"},
      {"{\n,", "line 2"}};
  for (const auto& entry : cases) {
    EXPECT_TRUE(says(refusal_of([&] { weights_from(entry.first); }), entry.second));
  }
  EXPECT_TRUE(says(refusal_of([&] { score("ffff", "ffff", {10, {{"e", 1}}}); }), "the test \"e\""));
  EXPECT_TRUE(
      says(refusal_of([&] { score("pppf", "ffff", {10, {{"d", 0}}}); }), "nothing to earn"));
}

TEST_F(Scoring, ChoosesLessonsByListAndRange) {
  std::string numbers;
  for (const Lesson& lesson : course_.select({"coalescing, 2-4", "03"})) {
    numbers += lesson.number() + ' ';
  }
  EXPECT_EQ(numbers, "02 03 04 07 ");
  EXPECT_TRUE(says(refusal_of([&] { course_.select({"4-2"}); }), "no lesson in 4-2"));
}

TEST_F(Scoring, ChoosesAPracticeProblemOnlyWhenAsked) {
  for (const char* folder :
       {"02_add", "02_add/a_saxpy", "02_add/b_relu", "03_mul", "03_mul/a_grey"}) {
    put(fs::path("lessons") / folder / "exercise.hpp", "");
  }
  const Course course(root_, course_.source(), course_.build());
  const auto numbers = [&](const std::vector<std::string>& lists, bool with_practice) {
    std::string text;
    for (const Lesson& lesson : course.select(lists, with_practice)) text += lesson.number() + ' ';
    return text;
  };
  EXPECT_EQ(numbers({}, false), "02 03 ");
  EXPECT_EQ(numbers({"2-3"}, false), "02 03 ");
  EXPECT_EQ(numbers({"3,relu,2A"}, false), "02a 02b 03 ");
  EXPECT_EQ(numbers({}, true), "02 02a 02b 03 03a ");
  EXPECT_EQ(numbers({"2b", "3"}, true), "02b 03 03a ");
  EXPECT_TRUE(says(refusal_of([&] { course.select({"2c"}); }), "Lesson 02 has 02a, 02b"));
}

TEST_F(Scoring, TheEstimateFollowsThePaceSoFar) {
  EXPECT_EQ(time_left(1, 500, 30), "");
  EXPECT_EQ(time_left(100, 500, 180), ", about 12 min left");
  EXPECT_EQ(time_left(8, 10, 50), ", about 15 s left");
  EXPECT_EQ(time_left(10, 10, 50), "");
}

TEST_F(Scoring, NamesStayTextInTheCsv) {
  EXPECT_EQ(csv_text("Zoë Wu"), "Zoë Wu");
  EXPECT_EQ(csv_text("=1+1"), "'=1+1");
  EXPECT_EQ(csv_text(" @x"), "' @x");
  EXPECT_EQ(csv_text(R"(-a, "b")"), R"("'-a, ""b""")");
  EXPECT_EQ(csv_text("a;=1"), "\"a;=1\"");
}

TEST_F(Scoring, TheBookKeepsItsSeedAndEarlierFiles) {
  const RecordBook book(root_ / "book");
  EXPECT_EQ(book.choose_seed(7, false), 7);
  EXPECT_EQ(book.choose_seed(0, false), 7);
  EXPECT_NE(book.choose_seed(0, true), 7);
  EXPECT_EQ(read_file(*fs::directory_iterator(root_ / "book/kept")),
            "{\"seed\":7,\"version\":1}\n");
  put("book/state.json", R"({"version": 2, "seed": 7})");
  EXPECT_TRUE(says(refusal_of([&] { book.choose_seed(0, false); }), "newer release"));
}

TEST_F(Scoring, AChangedTestSeedOrAnswerIsANewAttempt) {
  Conditions conditions{add_, {put("test.o", "one")}, 7};
  const std::string first = fingerprint_of(conditions);
  EXPECT_EQ(fingerprint_of(conditions), first);
  put("test.o", "two");
  const std::string second = fingerprint_of(conditions);
  EXPECT_NE(second, first);
  conditions.seed = 8;
  EXPECT_NE(fingerprint_of(conditions), second);

  const RecordBook book(root_ / "book");
  const fs::path place = book.place_for(first, "answer");
  EXPECT_EQ(book.place_for(first, "answer"), place);
  EXPECT_NE(book.place_for(second, "answer"), place);
  // As if another answer had the same digest.
  write_file(place.parent_path() / place.stem().replace_extension(".cu"), "rival");
  EXPECT_NE(book.place_for(first, "answer"), place);
}

}  // namespace
}  // namespace warpwise::grader
