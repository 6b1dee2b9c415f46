#include "grader/submissions/downloads.hpp"

#include "classroom.hpp"
#include "grader/gradebook/zip_writer.hpp"
#include "grader/submissions/exercise_finder.hpp"
#include "grader/submissions/students.hpp"

namespace warpwise::grader {
namespace {

class Downloaded : public Classroom {
 protected:
  const Confinement& confinement() const {
    static const Confinement shared(course_);
    return shared;
  }

  /// `name:id:entries` for each, with `?` if there is a doubt.
  static std::string summary_of(Handed handed) {
    name_apart(handed.students);
    std::vector<std::string> found;
    found.reserve(handed.students.size());
    for (const Student& student : handed.students) {
      found.push_back(student.name + ':' + student.id + ':' +
                      std::to_string(student.entries.size()) + (student.doubt.empty() ? "" : "?"));
    }
    return join(found, " ");
  }

  std::string students_in(const fs::path& source) const {
    return summary_of(
        group_by_student(Downloads(course_, confinement(), root_ / source).entries()));
  }

  /// Each file holds its own name, after a heading of lesson 03 unless the name has `other`.
  Answer answer_among(const std::vector<std::string>& names) const {
    std::vector<fs::path> entries;
    entries.reserve(names.size());
    for (const std::string& name : names) {
      entries.push_back(
          put(name, (contains(name, "other") ? "// Lesson 04: " : "// Lesson 03: ") + name));
    }
    return find_answer(read_submission(course_, confinement(), entries), add_, false);
  }

  std::string when_ = "_attempt_2030-01-31-23-59-00";
};

TEST_F(Downloaded, StudentsAreNamedAsTheirPlatformNamesThem) {
  for (const char* entry :
       {"Étudiant É/x", "Étudiant É.zip", "k.tar.gz", "l.cu", "notes.pdf", "__MACOSX/x",
        ".DS_Store", "grades.grading/x", "Student A_12_assignsubmission_file_/x", "hw_1_2_m.zip",
        "Student A_34_assignsubmission_file/x", "bstudent_LATE_1234_56789_exercise-1.cu",
        "brenamed_1234_56790_report.pdf", "cstudent_1235_text.html", "dstudent_17_88_work.zip",
        "anon_aB3dE_56791_exercise.cu", "LATE_anon_aB3dE_56799_exercise-1.cu",
        "anon_12345_56792_exercise.cu"}) {
    put(entry, "");
  }
  const Handed handed = group_by_student(Downloads(course_, confinement(), root_).entries());
  EXPECT_EQ(summary_of(handed),
            "Student A (12):12:1 Student A (34):34:1 anon_12345::1 anon_aB3dE::2 brenamed:1234:2 "
            "cstudent:1235:1 dstudent:17:1 hw_1_2_m::1 k::1 l::1 Étudiant É::2");
  EXPECT_EQ(join(handed.ignored, " "), "notes.pdf");
}

TEST_F(Downloaded, BlackboardsTitleIsToldFromTheUsername) {
  const fs::path a = "Lab_1_a_student" + when_ + "_x.zip", b = "Lab_1_b" + when_ + "_x.zip";
  EXPECT_EQ(summary_of(group_by_student({a, b})), "a_student::1 b::1");
  EXPECT_EQ(summary_of(group_by_student({a})), "1_a_student::1?");
  EXPECT_EQ(summary_of(group_by_student({a}, {"a_student"})), "a_student::1");
  EXPECT_EQ(summary_of(group_by_student({a}, {"a_student", "student"})), "1_a_student::1?");
  const fs::path receipt = put("Lab_1_a_student" + when_ + ".txt",
                               "Name: Student A (a_student)\r\nAssignment: Lab_1\r\n");
  EXPECT_EQ(summary_of(group_by_student({a, receipt})), "a_student::2");
}

TEST_F(Downloaded, TheLatestAttemptCounts) {
  const std::string first = "Lesson 4_a" + when_ + "_exercise.cu";
  const std::string second = "Lesson 4_a_attempt_2030-02-01-08-00-00_exercise (1).cu";
  Answer answer = answer_among({second, first});
  EXPECT_EQ(answer.file + '|' + answer.replaced + '|' + answer.doubt, second + '|' + first + '|');
  answer = answer_among({first, "Lesson 4_a_attempt_2030-02-01-08-00-00_exercise_other.cu"});
  EXPECT_EQ(answer.file, first);
  EXPECT_TRUE(says(answer.doubt, "A later attempt"));

  for (const char* later : {"a_123_10000_exercise-1.cu", "a_LATE_123_10000_lesson3.cu"}) {
    EXPECT_EQ(answer_among({"a_123_9999_exercise.cu", later}).file, later);
  }
  EXPECT_EQ(answer_among({"a_123_9998_lesson3.cu", "a_123_9999_03_matrix_add.cu"}).lack,
            "ambiguous");
}

TEST_F(Downloaded, CanvasNumbersTheFilesOfTwoLessonsLikeTwoAttempts) {
  const fs::path first = put("a_123_9998_exercise.cu", "// Lesson 03: add.\n");
  const fs::path second = put("a_123_9999_exercise-1.cu", "// Lesson 04: multiply.\n");
  const Submission submission = read_submission(course_, confinement(), {first, second});
  const Answer answer = find_answer(submission, add_, false);
  EXPECT_EQ(answer.file + answer.replaced + answer.doubt, first.filename());
  EXPECT_EQ(find_answer(submission, course_.find("04"), false).file, second.filename());
}

TEST_F(Downloaded, IsTakenAsAZipOrInAFolder) {
  const auto fill = [&](const fs::path& folder) {
    put(folder / "a_123_4567_exercise.cu", "");
    put(folder / "éb_124_4568_exercise.cu", "");
  };
  const std::string both = "a:123:1 éb:124:1";
  fill("loose");
  EXPECT_EQ(students_in(zip("one/gradebook_2030_12345_Lab.zip", {"."})), both);
  EXPECT_EQ(students_in("one"), both);
  fill("loose/Lab 1");
  EXPECT_EQ(students_in(zip("two/deep/Lab.zip", {"."})), both);
  EXPECT_EQ(students_in("two"), both);
  fill("three/Lab 1");
  put("three/by mail/exercise.cu", "");
  put("three/own/c_125_4569_exercise.cu", "");
  put("loose/d_LATE_126_4570_exercise.cu", "");
  zip("three/submissions (1).zip", {"."});
  EXPECT_EQ(students_in("three"), "a:123:1 by mail::1 d:126:1 own::1 éb:124:1");
}

TEST_F(Downloaded, MayHoldMoreFilesThanAStudentsArchive) {
  std::map<std::string, std::string> files;
  for (int id = 1000; id < 3500; ++id) files["s_" + std::to_string(id) + "_9999_exercise.cu"] = "";
  EXPECT_EQ(Downloads(course_, confinement(), put("all.zip", zip_of(files))).entries().size(),
            2500U);
}

TEST_F(Downloaded, IsRefusedWithTheCauseAndItsLinksAreLeftOut) {
  put("class/submissions.zip", "half a zip");
  EXPECT_TRUE(says(refusal_of([&] { students_in("class"); }), "submissions.zip is damaged"));
  put("loose/lessons/03_matrix_add/exercise.cu", "");
  EXPECT_TRUE(says(refusal_of([&] { students_in(zip("a.zip", {"."})); }), "one student"));
  put("loose/a_123_4567_exercise.cu", "");
  fs::create_symlink(add_.solution(), root_ / "loose/b_124_4568_exercise.cu");
  EXPECT_EQ(students_in(zip("b.zip", {"."})), "a:123:1");
}

}  // namespace
}  // namespace warpwise::grader
