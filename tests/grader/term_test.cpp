// One class on each platform, from the download to the upload, through the real command. The three
// share their answers and their seed, so nvcc runs only for the first.
#include <algorithm>

#include "classroom.hpp"
#include "gradebooks.hpp"
#include "grader/gradebook/zip_writer.hpp"

namespace warpwise::grader {
namespace {

class Term : public Classroom {
 protected:
  struct Site {
    std::string platform;
    std::string roster;
    std::string download;
    std::string first_student;   ///< Hands in a wrong answer, which is corrected by hand.
    std::string second_student;  ///< Hands in a wrong answer, and later a right one.
    std::string second_again;
    std::string first_id;
    std::vector<std::string> rows;  ///< How those of the upload begin, at the end of the term.
  };

  std::string grade(const Site& site) const {
    std::vector<std::string> arguments = {own_build_folder() / "bin/course",
                                          "grade",
                                          site.download,
                                          "--lessons",
                                          "3",
                                          "--roster",
                                          "roster.csv",
                                          "--export",
                                          site.platform,
                                          "--seed",
                                          "7",
                                          "--allow-unconfined"};
    if (site.platform == "canvas") arguments.insert(arguments.end(), {"--column", "Lab 1"});
    const ProcessResult result =
        run_process({.arguments = arguments, .folder = root_ / site.platform});
    EXPECT_EQ(result.exit_status, 0) << result.errors;
    return result.output + result.errors;
  }

  void teach(const Site& site) const {
    SCOPED_TRACE(site.platform);
    const fs::path home = root_ / site.platform, book = home / "grades.grading";
    put(home / "roster.csv", site.roster);
    if (fs::exists(root_ / "attempts")) {
      fs::create_directories(book);
      fs::copy(root_ / "attempts", book / "attempts");
    }
    const auto packed = [&](const std::string& text) {
      return zip_of({{"lessons/03_matrix_add/exercise.cu", text}});
    };
    const std::string wrong = packed("#error <unfinished>\n");
    std::map<std::string, std::string> files = {{site.first_student, wrong},
                                                {site.second_student, wrong}};
    put(home / site.download, zip_of(files));
    EXPECT_TRUE(says(grade(site), "Students: 3. Mean score: 0 of 10."));
    EXPECT_TRUE(says(read_file(home / "grades.csv"), "03 missing: Nothing was handed in."));

    // A correction in the CSV, and a late submission.
    std::vector<std::string> rows = split_lines(read_file(home / "grades.csv"));
    rows[1] = replace_all(rows[1], ",0,build_failed", ",6.5,build_failed");
    const std::string edited = join(rows, "\r\n");
    put(home / "grades.csv", edited);
    files[site.second_again] = packed(read_file(add_.solution()));
    put(home / site.download, zip_of(files));
    const std::string report = grade(site);
    ASSERT_TRUE(says(report, "grades.csv was edited"));
    EXPECT_EQ(std::ranges::count_if(fs::directory_iterator(book / "kept"),
                                    [&](const auto& file) { return read_file(file) == edited; }),
              1);

    // The regrade, with the text that the report proposed.
    const std::size_t start = report.find(R"({"version")");
    put(book / "overrides.json",
        replace_all(report.substr(start, report.find("]}") + 2 - start), R"("reason": "")",
                    R"("reason": "Explained in class.")"));
    const std::string last = grade(site);
    EXPECT_TRUE(says(last, "(" + site.first_id + "), lesson 03: corrected from 0 to 6.5."));
    for (const char* word : {"edited", "Review", "Left out", "new one", "worth"}) {
      EXPECT_FALSE(says(last, word));
    }
    rows = split_lines(read_file(book / "upload" / (site.platform + ".csv")));
    ASSERT_EQ(rows.size(), site.rows.size());
    for (std::size_t at = 0; at < rows.size(); ++at) {
      EXPECT_EQ(rows[at].substr(0, site.rows[at].size()), site.rows[at]);
    }
    EXPECT_TRUE(says(read_file(book / "class.html"), "Explained in class."));
    fs::copy(book / "attempts", root_ / "attempts", fs::copy_options::skip_existing);
  }
};

TEST_F(Term, AClassGoesFromEachPlatformsDownloadToItsUpload) {
  teach({"canvas",
         kCanvasGradebook,
         "submissions.zip",
         "astudent_101_5000_answers.zip",
         "éétudiant_102_5001_answers.zip",
         "éétudiant_LATE_102_5002_answers-1.zip",
         "101",
         {"Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (77)", "Points Possible,,,,,10",
          R"("A, Student",101,S01,a@example.org,Monday,6.5)",
          R"("A, Student",103,S03,a2@example.org,Friday,0)",
          R"("É, Étudiant",102,S02,e@example.org,Monday,10)"}});
  for (const char* archive : {"canvas/grades.grading/upload/canvas-feedback.zip",
                              "éétudiant_LATE_102_5002_answers-1.zip"}) {
    Invocation tar{.arguments = {cmake_, "-E", "tar", "xf", archive}, .folder = root_};
    tar.environment.set("LC_ALL", "C.UTF-8");
    ASSERT_TRUE(run_process(tar).succeeded()) << archive;
  }
  EXPECT_TRUE(
      says(read_file(root_ / "feedback.txt"), "latest attempt. It replaces éétudiant_102_5001"));

  teach({"moodle",
         kMoodleWorksheet,
         "CUDA-Lab 1-77.zip",
         "Student A_101_assignsubmission_file/answers.zip",
         "Étudiant É_102_assignsubmission_file/answers.zip",
         "Étudiant É_102_assignsubmission_file/answers.zip",
         "101",
         {"Identifier,Full name,Grade,Last modified (grade),Feedback comments",
          R"(Participant 101,Student A (101),6.5,,"<pre>Student A (101): 6.5 of 10<br>)",
          "Participant 103,Student A (103),0,,",
          R"(Participant 102,Étudiant É,10,"Friday, 1 February 2030, 8:00 AM",)"}});

  teach(
      {"blackboard",
       kBlackboardGradebook,
       "gradebook_CUDA_Lab_1_2030-02-02-09-00-00.zip",
       "Lab_1_a_1_attempt_2030-01-31-10-00-00_answers.zip",
       "Lab_1_e_attempt_2030-01-31-11-00-00_answers.zip",
       "Lab_1_e_attempt_2030-02-01-08-00-00_final.zip",
       "a_1",
       {R"("Username","Lab_1 [Total Pts: 10 Score] |77","Grading Notes","Notes Format","Feedback to)",
        R"("a_1","6.5","","","<pre>)", R"("a_2","0",)", R"("e","10",)"}});
}

}  // namespace
}  // namespace warpwise::grader
