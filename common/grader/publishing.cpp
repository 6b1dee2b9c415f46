#include "grader/publishing.hpp"

#include <fmt/format.h>

#include <set>

#include "grader/gradebook/edits.hpp"
#include "grader/gradebook/upload.hpp"
#include "grader/results/class_page.hpp"
#include "runner/system/error.hpp"
#include "runner/system/text.hpp"

namespace warpwise::grader {
namespace {

// Short enough for any file system, and different even where letter case is not.
std::string feedback_name(const std::string& student, std::set<std::string>& used) {
  std::string_view rest = student;
  const std::string stem = replace_all(take_characters(rest, 50), "/", "_");
  std::string name = stem;
  for (int count = 2; !used.insert(lower_case(name)).second; ++count) {
    name = fmt::format("{} ({})", stem, count);
  }
  return name + ".txt";
}

class Publisher {
 public:
  Publisher(const Course& course, const GradeOptions& options, const RecordBook& book,
            GradeSheet& sheet, std::vector<std::string> remarks)
      : course_(course),
        options_(options),
        book_(book),
        sheet_(sheet),
        remarks_(std::move(remarks)) {}

  void write_feedback() {
    fs::create_directories(book_.folder() / "feedback");
    std::set<std::string> used;
    for (StudentGrade& grade : sheet_.students) {
      const fs::path file = fs::path("feedback") / feedback_name(grade.student.name, used);
      book_.publish(book_.folder() / file, feedback_text(grade));
      grade.feedback_file = book_.folder().filename() / file;
    }
  }

  void write_grades() {
    if (!options_.csv.empty()) write_csv();
    if (!options_.json.empty()) book_.publish(options_.json, to_json_document(sheet_));
    book_.publish(page_, class_page(sheet_));
  }

  void write_upload(const Roster& roster) {
    const fs::path folder = book_.folder() / "upload";
    for (const Platform platform : {Platform::canvas, Platform::moodle, Platform::blackboard}) {
      if (lower_case(name_of(platform)) != options_.platform) continue;
      const Upload upload = make_upload(platform, sheet_, roster, printable(options_.column));
      fs::create_directories(folder);
      for (const auto& [name, bytes] : upload.files) {
        book_.publish(uploads_.emplace_back(folder / name), bytes);
      }
      remarks_.insert(remarks_.end(), upload.remarks.begin(), upload.remarks.end());
    }
    if (uploads_.empty() && fs::exists(folder)) {
      remarks_.push_back(folder.string() + " is from an earlier run. Give --export to renew it.");
    }
  }

  void print_summary() const {
    // The grades themselves may be going to standard output.
    std::FILE* stream =
        is_within(options_.csv, "/dev") || is_within(options_.json, "/dev") ? stderr : stdout;
    double total = 0;
    for (const StudentGrade& grade : sheet_.students) {
      total += grade.score();
      for (const auto& [part, why] : grade.reviews()) {
        fmt::print(stream, "Review {}, {}: {}\n", grade.student.name, part, why);
      }
    }
    for (const std::string& remark : remarks_) fmt::print(stream, "{}\n", remark);
    fmt::print(stream, "Students: {}. Mean score: {} of {}. Seed: {}.\n", sheet_.students.size(),
               show_score(total / static_cast<double>(sheet_.students.size())),
               show_score(sheet_.students.front().max_score()), sheet_.seed);
    for (const std::string& file : {options_.csv, options_.json}) {
      if (!file.empty()) fmt::print(stream, "Grades:   {}\n", file);
    }
    fmt::print(stream, "Feedback: {}\nOverview: {}\n", (book_.folder() / "feedback").string(),
               page_.string());
    for (const fs::path& file : uploads_) fmt::print(stream, "Upload:   {}\n", file.string());
  }

 private:
  void write_csv() {
    const fs::path record = book_.folder() / "attempts/written.csv";
    const std::string csv = to_csv(sheet_);
    const std::optional<std::string> written = try_read_file(record);
    const fs::path kept = book_.publish(options_.csv, csv);
    write_file(record, csv);
    if (kept.empty()) return;
    const std::string found = try_read_file(kept).value_or("");
    if (found == written) return;
    // The first release kept no record of what it wrote, so there a change may also be a regrade.
    std::vector<Override> edits;
    try {
      provide_table_reader(course_);
      edits = edited_scores(written.value_or(csv), found, sheet_);
      if (edits.empty() && !written) return;
    } catch (const CommandError&) {
      edits.clear();  // The remark below is true without them.
    }
    std::string remark =
        fmt::format("{} {}, and has been replaced. The earlier file is now {}.\n", options_.csv,
                    written ? "was edited" : "may have been edited", kept.string());
    const std::string overrides = book_.folder() / kOverridesFile;
    remark += edits.empty() ? fmt::format("A corrected score lasts only if it is in {}.", overrides)
                            : fmt::format(
                                  "These scores in it are not in the new grades. To keep them, put "
                                  "this in {}, add the reasons, and grade again:\n{}",
                                  overrides, overrides_document(edits));
    remarks_.push_back(remark);
  }

  const Course& course_;
  const GradeOptions& options_;
  const RecordBook& book_;
  GradeSheet& sheet_;
  std::vector<std::string> remarks_;
  fs::path page_ = book_.folder() / "class.html";
  std::vector<fs::path> uploads_;
};

}  // namespace

void publish_grades(const Course& course, const GradeOptions& options, const RecordBook& book,
                    const Roster& roster, GradeSheet& sheet, std::vector<std::string> remarks) {
  Publisher publisher(course, options, book, sheet, std::move(remarks));
  publisher.write_feedback();
  publisher.write_grades();
  publisher.write_upload(roster);
  publisher.print_summary();
}

}  // namespace warpwise::grader
