#include "classroom.hpp"
#include "gradebooks.hpp"
#include "grader/gradebook/matching.hpp"

namespace warpwise::grader {
namespace {

class Rosters : public Classroom {
 protected:
  Rosters() { provide_table_reader(course_); }

  static std::string people_in(const std::string& bytes) {
    const Roster roster = parse_roster(bytes, "r.csv");
    std::string text = name_of(roster.platform);
    for (const Person& person : roster.people) text += '|' + person.name + ':' + person.id;
    return text;
  }

  /// `name:entries` for each, with `?` if there is a doubt.
  static std::string matched(const std::string& roster, const std::vector<fs::path>& entries) {
    std::vector<Student> students =
        match_to_roster(group_by_student(entries).students, parse_roster(roster, "r.csv"));
    name_apart(students);
    std::string text;
    for (const Student& student : students) {
      text += student.name + ':' + std::to_string(student.entries.size()) +
              (student.doubt.empty() ? "|" : "?|");
    }
    return text;
  }
};

TEST_F(Rosters, EachPlatformsExportIsRecognised) {
  EXPECT_EQ(people_in(kCanvasGradebook), "Canvas|A, Student:101|É, Étudiant:102|A, Student:103");
  EXPECT_EQ(
      people_in("LastName,FirstName,ID,SIS Login ID,Section\nPoints Possible\nA,Student,7,a,M"),
      "Canvas|Student A:7");
  EXPECT_EQ(people_in(kMoodleWorksheet), "Moodle|Student A:101|Étudiant É:102|Student A:103");
  EXPECT_EQ(people_in(kMoodleGradebook),
            "Moodle|Student A:S01|Étudiant É:e@example.org|Student A:S03");
  EXPECT_EQ(people_in(kBlackboardGradebook), "Blackboard|Student A:a_1|Étudiant É:e|Student A:a_2");
  EXPECT_EQ(people_in("Student A\n\nÉtudiant É\nStudent A"), "|Student A:|Étudiant É:|Student A:");
}

TEST_F(Rosters, AreReadHoweverTheyWereSaved) {
  const std::string clean = "Name,ID\n\"A, Student\",007\nÉtudiant É,1e\n";
  std::vector<std::string> files = {"Name;ID\nA, Student;007\nÉtudiant É;1e",
                                    "\"Name\"\t\"ID\"\n\"A, Student\"\t007\nÉtudiant É\t1e\n",
                                    "sep=;\nClass list;\n;\n ID ;NAME;\n007;A, Student "
                                    ";\n;;\n1e;Étudiant\u00A0É\n007;A, Student\n"};
  std::u16string wide = u"\uFEFFName\tID\r\nA, Student\t007\r\nÉtudiant É\t1e\r\n";
  files.emplace_back(reinterpret_cast<const char*>(wide.data()), 2 * wide.size());
  for (const char* end : {"\n", "\r\n", "\r"}) {
    files.push_back("\xEF\xBB\xBF" + replace_all(clean, "\n", end));
  }
  for (const std::string& file : files) {
    EXPECT_EQ(people_in(file), "|A, Student:007|Étudiant É:1e") << file;
  }
}

TEST_F(Rosters, AreRefusedWithTheCause) {
  const std::pair<const char*, const char*> cases[] = {
      {"name\nA\n\xC9tudiant\n", "not UTF-8 text, in line 3"},
      {"name\n\x1B[1mA\n", "has a control character"},
      {"name,id\nA,101.0\n", "A spreadsheet may have changed it"},
      {"PK\x03\x04", "spreadsheet's own file"},
      {"name,id\nA,1\n\"B,2\nC,3\n", "quotation mark in line 3"},
      {"name,id\nA, Student,1\n", "holds a comma in quotes"},
      {"A;1\nB;2\n", "a row of English headings"},
      {"name,id\nA,1\nB,1\n", "the id 1 to both A and B"},
      {"name,id\nA,1.23E+11\n", "A spreadsheet may have changed it"},
      {"name,id,Name\nA,1,B\n", "two columns"},
      {"name,id\n", "has no students"},
      {"", "has no students"}};
  for (const auto& entry : cases) {
    EXPECT_TRUE(says(refusal_of([&] { people_in(entry.first); }), entry.second));
  }
}

TEST_F(Rosters, AnAccountDecidesWhereBothHaveOne) {
  EXPECT_EQ(matched(kCanvasGradebook, {"x_103_5000_a.cu", "éétudiant_999_5001_a.cu",
                                       "anon_aB3dE_5002_a.cu", "a2.zip", "S02.zip"}),
            "A, Student (101):0?|A, Student (103):2|anon_aB3dE:1?|É, Étudiant (102):1|"
            "éétudiant (999):1?|");
  EXPECT_EQ(matched(kMoodleWorksheet, {"Student A_7_assignsubmission_file"}),
            "Student A (101):0?|Student A (103):0?|Student A (7):1?|Étudiant É:0?|");
}

TEST_F(Rosters, ANumberAndANameThatDisagreeAreFlagged) {
  EXPECT_EQ(
      matched("name,id\nStudent A,101\nStudent B,102\nSTUDENT A,103", {"bstudent_101_5000_a.cu"}),
      "STUDENT A (103):0?|Student A (101):0?|Student B:0?|bstudent:1?|");
}

TEST_F(Rosters, ANameDecidesOnlyIfOnePersonHasIt) {
  EXPECT_EQ(matched(kMoodleGradebook, {"Student A_1_assignsubmission_file",
                                       "E\u0301tudiant E\u0301_2_assignsubmission_file"}),
            "Student A (1):1?|Student A (S01):0?|Student A (S03):0?|Étudiant É:1|");
  EXPECT_EQ(
      matched("Student A\nStudent B\n学生甲\n学生乙",
              {"astudent_101_5000_a.cu", "astudent_102_5001_a.cu", "b_student.zip", "学生乙.zip"}),
      "Student A:0?|Student B:1|astudent (101):1?|astudent (102):1?|学生乙:1|学生甲:0|");
}

}  // namespace
}  // namespace warpwise::grader
