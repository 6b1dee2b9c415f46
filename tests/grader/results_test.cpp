// Overrides, uploads and the class's page, from grades that are made up here.
#include "classroom.hpp"
#include "gradebooks.hpp"
#include "grader/gradebook/edits.hpp"
#include "grader/gradebook/matching.hpp"
#include "grader/gradebook/upload.hpp"
#include "grader/results/class_page.hpp"

namespace warpwise::grader {
namespace {

class Results : public Classroom {
 protected:
  Results() { provide_table_reader(course_); }

  /// Everyone has 4 of 10, and a fault whose words are markup.
  void enrol(const std::string& roster, const std::vector<fs::path>& entries) {
    roster_ = roster.empty() ? Roster() : parse_roster(roster, "r.csv");
    students_ = group_by_student(entries, {"a_1"}).students;
    if (!roster.empty()) students_ = match_to_roster(students_, roster_);
    name_apart(students_);
    const Fault fault{"race", "</pre><script>alert(1)</script>", {1}};
    const LessonGrade lesson{.lesson = add_,
                             .answer = {.text = "if (i < n) // <img src=x>\n"},
                             .status = "failed",
                             .score = 4,
                             .max_score = 10,
                             .fault = fault,
                             .tests = {{{"Add.One", "failed", fault}},
                                       {{"Add.Two", "failed", fault}},
                                       {{"Add.Three", "passed"}}}};
    sheet_.students.clear();
    for (const Student& student : students_) sheet_.students.push_back({student, {lesson}});
  }

  std::string correct(const std::string& entries) {
    const fs::path file =
        put("overrides.json", R"({"version": 1, "overrides": [)" + entries + "]}");
    return join(apply_overrides(read_overrides(file, course_, students_), sheet_), "\n");
  }

  Upload upload_to(Platform platform, const std::string& column = "") const {
    return make_upload(platform, sheet_, roster_, column);
  }

  Roster roster_;
  std::vector<Student> students_;
  GradeSheet sheet_;
};

TEST_F(Results, AnOverrideIsAppliedAndShownEverywhere) {
  enrol(kCanvasGradebook, {});
  sheet_.students[0].lessons[0].review = "Look at it.";
  const std::string remarks = correct(R"(
      {"student": 101, "score": 11, "reason": "A bonus."},
      {"student": "101", "lesson": 3, "score": 8, "computed": 4, "reason": "Right idea."
},
      {"student": "103", "lesson": "03", "score": 5, "computed": 2, "reason": "Old."},
      {"student": "103", "lesson": "04", "score": 5, "reason": "Other."})");
  EXPECT_TRUE(says(remarks, "total: corrected from 8 to 11. A bonus. (This is more than the max"));
  EXPECT_TRUE(says(remarks, "04_matrix_multiply is not being graded"));
  EXPECT_EQ(sheet_.students[0].score(), 11);
  EXPECT_FALSE(sheet_.students[0].needs_review());
  EXPECT_TRUE(says(sheet_.students[1].lessons[0].review, "was 2, and that is now 4"));
  for (const std::string& text :
       {feedback_text(sheet_.students[0]), to_csv(sheet_), class_page(sheet_)}) {
    EXPECT_TRUE(says(text, "corrected from 4 to 8. Right idea."));
  }
  EXPECT_TRUE(says(to_json_document(sheet_), R"("reason": "Right idea.")"));
}

TEST_F(Results, AnOverrideThatIsNotUnderstoodIsRefused) {
  enrol(kCanvasGradebook, {});
  const std::pair<const char*, const char*> cases[] = {
      {R"({"student": "A, Student", "score": 1, "reason": "r"})", "could be"},
      {R"({"student": "É, Etudiant", "score": 1, "reason": "r"})", "nearest name is \"É, Étudiant"},
      {R"({"student": 101, "score": 1, "reason": " "})", "needs a \"reason\""},
      {R"({"student": 101, "reason": "r"})", "must be a number"},
      {R"({"student": 101, "score": 1, "score": 2, "reason": "r"})", "given twice"},
      {R"({"student": 101, "points": 1, "reason": "r"})", "the key \"points\""},
      {R"({"student": 101, "score": 1, "reason": "r"}, {"student": 101, "score": 2, "reason": "s"})",
       "two overrides"}};
  for (const auto& entry : cases) {
    EXPECT_TRUE(says(refusal_of([&] { correct(entry.first); }), entry.second));
  }
  const fs::path newer = put("overrides.json", R"({"version": 2})");
  EXPECT_TRUE(says(refusal_of([&] { read_overrides(newer, course_, students_); }), "must be 1"));
}

TEST_F(Results, AnEditIsFoundInACsvThatASpreadsheetHasSaved) {
  enrol("", {"=a.zip", "b.zip", "c.zip"});
  const std::string saved = "student;score;03_matrix_add\r\nc;4,00;4\r\nb;9;4\r\n=a;7,5;7,5\r\n";
  EXPECT_EQ(overrides_document(edited_scores(to_csv(sheet_), saved, sheet_)),
            R"({"version": 1, "overrides": [
  {"student": "=a", "lesson": "03_matrix_add", "score": 7.5, "computed": 4, "reason": ""},
  {"student": "b", "score": 9, "reason": ""}
]}
)");
}

TEST_F(Results, CanvasGetsOnlySettledGradesInTheChosenColumn) {
  enrol(kCanvasGradebook, {"a_101_5000_exercise.cu", "stranger_999_5001_exercise.cu"});
  sheet_.students[1].lessons[0].status = "unsupported";
  const Upload upload = upload_to(Platform::canvas, "lab 2");
  EXPECT_EQ(upload.files.at("canvas.csv"),
            "Student,ID,SIS User ID,SIS Login ID,Section,Lab 2 (78)\r\nPoints Possible,,,,,20\r\n"
            "\"A, Student\",101,S01,a@example.org,Monday,4\r\n"
            "\"É, Étudiant\",102,S02,e@example.org,Monday,4\r\n");
  EXPECT_TRUE(says(upload.remarks.at(0), "reviewed them: A, Student (103); stranger"));
  EXPECT_TRUE(
      says(upload.remarks.at(1), "worth 20 points on Canvas, but these grades are out of 10"));
  EXPECT_TRUE(says(upload_to(Platform::canvas).remarks.at(1), "one of: Lab 1 (77); Lab 2 (78)"));
}

TEST_F(Results, AnUploadNeedsNoRosterIfTheDownloadNamesTheAccounts) {
  enrol("", {"=a_101_5000_x.cu", "B_7_assignsubmission_file",
             "Lab_c_attempt_2030-01-31-23-59-00_x.cu"});
  EXPECT_TRUE(
      upload_to(Platform::canvas).files.at("canvas.csv").ends_with("10\r\n'=a,101,,,,4\r\n"));
  EXPECT_TRUE(says(upload_to(Platform::moodle).files.at("moodle.csv"), "\nParticipant 7,B,4,,"));
  const Upload upload = upload_to(Platform::blackboard);
  EXPECT_TRUE(says(upload.files.at("blackboard.csv"), "\n\"c\",\"4\","));
  EXPECT_TRUE(says(upload.remarks.at(0), "identify them: =a; B"));
}

TEST_F(Results, MoodlesGradebookGoesByAddress) {
  enrol(kMoodleGradebook, {});
  const std::string csv = upload_to(Platform::moodle, "Lab 1").files.at("moodle.csv");
  EXPECT_TRUE(
      says(csv, "ID number,Assignment: Lab 1 (Real),Feedback\r\na@example.org,S01,4,\"<pre>"));
  EXPECT_TRUE(says(csv, "&lt;script&gt;"));
  EXPECT_FALSE(says(csv, "<script"));
}

TEST_F(Results, ThePageCountsStudentsAndKeepsTheirTextAsText) {
  enrol("name\n<b>A\nB\nC", {});
  sheet_.students[0].student.doubt = "<i>Who?";
  sheet_.students[1].lessons[0].notes = {"It reads 12 <times>."};
  sheet_.students[2].lessons[0].notes = {"It reads 7.5 <times>."};
  sheet_.students[2].lessons[0].score = 10;
  const std::string page = class_page(sheet_);
  for (const char* part :
       {"3 students, with 1 flagged", "mean score is 6 of 10, and the median is 4",
        "<td>one</td><td>0 of 3", "<td>three</td><td>3 of 3", "3 students: race in 03 matrix add",
        "2 students: a note in 03", "line 1 | if (i &lt; n)", "<td>&lt;b&gt;A</td><td>identity"}) {
    EXPECT_TRUE(says(page, part));
  }
  for (const char* markup : {"<script", "<img", "<b>", "<i>", "<times", "href="}) {
    EXPECT_FALSE(says(page, markup));
  }
}

}  // namespace
}  // namespace warpwise::grader
