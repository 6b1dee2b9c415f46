#include <gtest/gtest.h>

#include "grader/submissions/exercise_signs.hpp"

namespace warpwise::grader {
namespace {

constexpr const char* kLessonHeading = "// Lesson 15: add up an array.\n";
constexpr const char* kProblemHeading = "// Practice 15a: the dot product.\n";

class Signs : public ::testing::Test {
 protected:
  std::string number_of(const char* path, const std::string& text = "") const {
    return number_answered(exercises_, {.path = path, .text = text});
  }

  std::vector<Lesson> exercises_ = {{"02_vector_add"},
                                    {"15_reduction"},
                                    {"15a_dot_product", "", "", "15_reduction"},
                                    {"40_exam"},
                                    {"40a_dot_product", "", "", "40_exam"}};
};

TEST_F(Signs, AProblemIsKnownByItsPathWhateverItsLessonsHeadingSays) {
  for (const char* path : {"lessons/15_reduction/a_dot_product/exercise.cu",
                           "Work/15_Reduction/A_Dot_Product/Exercise.CU",
                           "15_reduction/a_dot_product/old/exercise.cu",
                           "15_reduction/a_dot_product/reduction.cu",
                           "15_reduction_a_dot_product.cu",
                           "15_reduction/15a.cu",
                           "15_reduction/a/exercise.cu",
                           "15/a/exercise.cu",
                           "15/a_dot_product/exercise.cu",
                           "a_dot_product/exercise.cu",
                           "15a_dot_product.cu",
                           "dot-product.cu",
                           "15a.cu",
                           "15A (1).cu",
                           "15-a.cu",
                           "15a/exercise.cu",
                           "15a.zip/exercise.cu",
                           "exercise15a.cu",
                           "lesson15a/exercise.cu",
                           "Lesson 15 a/exercise.cu",
                           "Practice 15a final.cu",
                           "byronada_1234_56789_15a.cu"}) {
    EXPECT_EQ(number_of(path), "15a") << path;
    EXPECT_EQ(number_of(path, kLessonHeading), "15a") << path;
    EXPECT_TRUE(is_exercise_name(exercises_, fs::path(path).filename())) << path;
  }
  EXPECT_EQ(number_of("40_exam/a_dot_product/exercise.cu"), "40a");
  EXPECT_EQ(number_answered(exercises_, {.path = "15a.cu", .alone = true}), "15a");
}

TEST_F(Signs, AProblemIsKnownByItsHeading) {
  for (const char* path : {"exercise.cu", "15.cu", "lesson15/exercise (1).cu",
                           "15_reduction/exercise.cu", "15_reduction/a_dot/exercise.cu"}) {
    EXPECT_EQ(number_of(path, kProblemHeading), "15a") << path;
  }
  EXPECT_EQ(number_of("exercise.cu", std::string(kProblemHeading) + kLessonHeading), "15a");
  EXPECT_EQ(number_of("exercise.cu", std::string(kLessonHeading) + kProblemHeading), "15");
}

TEST_F(Signs, AProblemThatTheCourseLacksIsNotItsLesson) {
  EXPECT_EQ(number_of("lessons/15_reduction/b_arg_max/exercise.cu", kLessonHeading), "15?");
  EXPECT_EQ(number_of("lessons/15_reduction/a_other/exercise.cu", kProblemHeading), "15?");
  EXPECT_EQ(number_of("lessons/31_later/a_dot_product/exercise.cu"), "31?");
  EXPECT_EQ(number_of("15_reduction/b_arg_max/exercise.cu"), "15?");
  EXPECT_EQ(number_of("15/b_arg_max/exercise.cu"), "15?");
  EXPECT_EQ(number_of("exercise.cu", "// Practice 15b: arg-max.\n"), "15b");
  for (const char* path : {"lesson15b/exercise.cu", "15b/exercise.cu", "15b_arg_max/exercise.cu",
                           "15_reduction/exercise_15b.cu"}) {
    EXPECT_EQ(number_of(path, kLessonHeading), "15b") << path;
  }
}

TEST_F(Signs, ALessonsFileIsNotTakenForAProblems) {
  for (const char* path :
       {"lessons/15_reduction/exercise.cu", "15.cu", "lesson15_v2.cu", "lesson15v2.cu",
        "Lesson 15 a second try/exercise.cu", "15_reduction/v_2/exercise.cu",
        "15_reduction/a_exercise.cu", "j_doe/15_reduction/exercise.cu",
        "2a/15_reduction/exercise.cu", "lesson15a.zip/lessons/15_reduction/exercise.cu"}) {
    EXPECT_EQ(number_of(path), "15") << path;
  }
  EXPECT_EQ(number_of("lessons/15_reduction/exercise.cu", kProblemHeading), "15");
  EXPECT_EQ(number_of("15_reduction/j_doe/exercise.cu", kLessonHeading), "15");
  EXPECT_EQ(number_of("2a/exercise.cu", kLessonHeading), "15");
  EXPECT_EQ(number_of("02_vector_add/2d_grid/exercise.cu"), "02");
  for (const char* path : {"hw2a/exercise.cu", "j_doe/exercise.cu", "exercise_2d.cu"}) {
    EXPECT_EQ(number_of(path), "") << path;
  }
}

}  // namespace
}  // namespace warpwise::grader
