#include "grader/gradebook/upload.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

#include "grader/gradebook/zip_writer.hpp"
#include "runner/system/text.hpp"
#include "runner/views/markup.hpp"

namespace warpwise::grader {
namespace {

constexpr const char* kNewColumn = "Warpwise";

// Moodle and Blackboard show feedback as HTML. Blackboard needs each student on one line.
std::string feedback_html(const StudentGrade& grade) {
  std::vector<std::string> lines = split_lines(feedback_text(grade));
  for (std::string& line : lines) line = html::escape(line);
  return "<pre>" + join(lines, "<br>") + "</pre>";
}

// The assignment's name in "Lab 1 (345)", "Lab 1 [Total Pts: 10 Score] |345" and
// "Assignment: Lab 1 (Real)". Empty if the heading is not an assignment's.
std::string title_in(const std::string& heading) {
  static const std::regex kForms[] = {std::regex(R"((.+) \([0-9]+\))"),
                                      std::regex(R"((.+?) *(?:\[.*\] *)?\|[0-9]+)"),
                                      std::regex(R"((?:Assignment: )?(.+) \(Real\))")};
  const std::string text = clip(heading, 400);
  for (const std::regex& form : kForms) {
    if (std::smatch parts; std::regex_match(text, parts, form)) return parts[1];
  }
  return "";
}

// Canvas attaches a file to the submission whose file has the same name, and shows it under that
// name. So the feedback on a zip is a zip.
std::string canvas_feedback_zip(const GradeSheet& sheet) {
  std::map<std::string, std::string> files;
  for (const StudentGrade& grade : sheet.students) {
    std::string name;
    std::pair<bool, std::string> latest;
    for (const fs::path& entry : grade.student.entries) {
      const std::string file = entry.filename();
      const auto parsed = parse_entry_name(file);
      if (!parsed || parsed->platform != Platform::canvas || parsed->attempt.empty()) continue;
      const std::pair rank{is_cuda_name(file) || lower_case(file).ends_with(".zip"),
                           parsed->attempt};
      if (rank < latest) continue;
      latest = rank;
      name = latest.first ? file : file + ".txt";
    }
    if (name.empty() || !grade.is_settled()) continue;
    const std::string text = feedback_text(grade);
    files[name] = lower_case(name).ends_with(".zip") ? zip_of({{"feedback.txt", text}}) : text;
  }
  return files.empty() ? "" : zip_of(files);
}

class UploadWriter {
 public:
  UploadWriter(Platform platform, const GradeSheet& sheet, const Roster& roster, std::string column)
      : platform_(platform), sheet_(sheet), roster_(roster), wanted_(std::move(column)) {}

  Upload write() {
    choose_students();
    if (platform_ == Platform::canvas) write_canvas();
    if (platform_ == Platform::blackboard) write_blackboard();
    if (platform_ == Platform::moodle)
      is_moodle_gradebook() ? write_gradebook() : write_worksheet();
    upload_.files[lower_case(name_of(platform_)) + ".csv"] = csv_;
    return upload_;
  }

 private:
  bool is_own_roster() const { return roster_.platform == platform_; }
  bool is_moodle_gradebook() const { return is_own_roster() && !roster_.has_accounts; }

  std::string cell_of(const StudentGrade& grade, const std::string& heading) const {
    const std::optional<std::size_t> row = grade.student.roster_row;
    return row && is_own_roster() ? roster_.cell(roster_.people[*row], heading) : "";
  }

  // By what the platform knows the student. Empty if that is not known.
  std::string account_of(const StudentGrade& grade) const {
    const Student& student = grade.student;
    if (is_moodle_gradebook()) return cell_of(grade, "Email address");
    if (is_own_roster()) return student.roster_row ? student.id : "";
    if (student.platform == platform_) return student.account;
    const bool may_have_username = platform_ == Platform::blackboard && student.roster_row;
    return may_have_username ? roster_.cell(roster_.people[*student.roster_row], "Username") : "";
  }

  // A student without a row keeps the grade that the platform has.
  void choose_students() {
    std::vector<std::string> unsettled, unknown;
    for (const StudentGrade& grade : sheet_.students) {
      if (!grade.is_settled()) {
        unsettled.push_back(grade.student.name);
      } else if (account_of(grade).empty()) {
        unknown.push_back(grade.student.name);
      } else {
        chosen_.push_back(&grade);
      }
    }
    if (!unsettled.empty()) {
      upload_.remarks.push_back("Left out of the upload until you have reviewed them: " +
                                clip(join(unsettled, "; "), 1000));
    }
    if (unknown.empty()) return;
    upload_.remarks.push_back(fmt::format(
        "Left out of the upload, because neither a --roster from {0} nor the names in {0}'s "
        "download identify them: {1}",
        name_of(platform_), clip(join(unknown, "; "), 1000)));
  }

  // A column is never chosen for being the only one, because it may hold other grades.
  std::string choose_column(const std::string& downloaded_title = "") {
    const std::string wanted = wanted_.empty() ? downloaded_title : wanted_;
    std::vector<std::string> fitting, others;
    for (const std::string& heading : is_own_roster() ? roster_.header : Row()) {
      const std::string title = title_in(heading);
      if (heading == wanted && !wanted.empty()) return heading;
      if (title.empty()) continue;
      (lower_case(title) == lower_case(wanted) ? fitting : others).push_back(heading);
    }
    if (fitting.size() == 1) return fitting[0];
    others.insert(others.begin(), fitting.begin(), fitting.end());
    std::string heading = wanted.empty() ? kNewColumn : wanted;
    if (!title_in(heading).empty() && !is_own_roster()) return heading;
    upload_.remarks.push_back(fmt::format(
        "The upload has the column \"{}\", which {} may add as a new one. To fill an existing "
        "column, give {}.",
        heading, name_of(platform_),
        others.empty() ? "the gradebook as --roster, and the column's name as --column"
                       : "--column with one of: " + clip(join(others, "; "), 1000)));
    return heading;
  }

  void compare_points(const std::string& points) {
    const std::optional<double> theirs = parse_score(points);
    const double ours = sheet_.students.front().max_score();
    if (!theirs || round_score(*theirs) == ours) return;
    upload_.remarks.push_back(fmt::format(
        "The assignment is worth {} points on {}, but these grades are out of {}. They were not "
        "scaled. Change the points there, or in weights.json.",
        show_score(*theirs), name_of(platform_), show_score(ours)));
  }

  void add_row(Row cells) {
    for (std::string& cell : cells) {
      cell = csv_text(cell);
      // Blackboard's manual asks for quotes around every cell.
      if (platform_ == Platform::blackboard && !cell.starts_with('"'))
        cell = fmt::format("\"{}\"", cell);
    }
    csv_ += join(cells, ",") + "\r\n";
  }

  void write_canvas() {
    const std::string heading = choose_column();
    // Canvas sets the assignment's points from this row, so an existing one keeps its own.
    std::string points = show_score(sheet_.students.front().max_score());
    if (const auto column = roster_.column(heading); column && is_own_roster()) {
      const auto theirs = parse_score(roster_.points.empty() ? "" : roster_.points[*column]);
      points = theirs ? show_score(*theirs) : "";
    }
    compare_points(points);
    add_row({"Student", "ID", "SIS User ID", "SIS Login ID", "Section", heading});
    if (!points.empty()) add_row({"Points Possible", "", "", "", "", points});
    for (const StudentGrade* grade : chosen_) {
      const std::string listed = cell_of(*grade, "Student");
      add_row({listed.empty() ? grade->student.name : listed, account_of(*grade),
               cell_of(*grade, "SIS User ID"), cell_of(*grade, "SIS Login ID"),
               cell_of(*grade, "Section"), show_score(grade->score())});
    }
    if (std::string zip = canvas_feedback_zip(sheet_); !zip.empty()) {
      upload_.files["canvas-feedback.zip"] = std::move(zip);
    }
  }

  void write_worksheet() {
    if (!chosen_.empty()) compare_points(cell_of(*chosen_[0], "Maximum Grade"));
    add_row({"Identifier", "Full name", "Grade", "Last modified (grade)", "Feedback comments"});
    for (const StudentGrade* grade : chosen_) {
      const std::string identifier = cell_of(*grade, "Identifier");
      const std::string modified = cell_of(*grade, "Last modified (grade)");
      add_row({identifier.empty() ? "Participant " + account_of(*grade) : identifier,
               grade->student.name, show_score(grade->score()), modified == "-" ? "" : modified,
               feedback_html(*grade)});
    }
  }

  void write_gradebook() {
    add_row({"Email address", "ID number", choose_column(), "Feedback"});
    for (const StudentGrade* grade : chosen_) {
      add_row({account_of(*grade), cell_of(*grade, "ID number"), show_score(grade->score()),
               feedback_html(*grade)});
    }
  }

  void write_blackboard() {
    static const std::regex kPoints(R"(\[Total Pts: ([0-9.,]+))");
    std::set<std::string> titles;
    for (const StudentGrade& grade : sheet_.students) titles.insert(grade.student.assignment);
    titles.erase("");
    const std::string heading = choose_column(titles.size() == 1 ? printable(*titles.begin()) : "");
    if (std::smatch parts; std::regex_search(heading, parts, kPoints)) compare_points(parts[1]);
    add_row({"Username", heading, "Grading Notes", "Notes Format", "Feedback to Learner",
             "Feedback Format"});
    for (const StudentGrade* grade : chosen_) {
      add_row(
          {account_of(*grade), show_score(grade->score()), "", "", feedback_html(*grade), "HTML"});
    }
  }

  Platform platform_;
  const GradeSheet& sheet_;
  const Roster& roster_;
  std::string wanted_;
  std::vector<const StudentGrade*> chosen_;
  std::string csv_;
  Upload upload_;
};

}  // namespace

Upload make_upload(Platform platform, const GradeSheet& sheet, const Roster& roster,
                   const std::string& column) {
  return UploadWriter(platform, sheet, roster, column).write();
}

}  // namespace warpwise::grader
