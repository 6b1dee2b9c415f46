#include "sandbox.hpp"

namespace warpwise::runner {

Sandbox::Sandbox()
    : scratch_(fs::temp_directory_path() / "warpwise-tests"),
      root_(fs::canonical(scratch_.path()) / "mon cours d'été"),
      add_{"03_matrix_add", root_},
      multiply_{"04_matrix_multiply", root_} {
  for (const Lesson& lesson : {add_, multiply_}) copy_from_course(lesson);
}

void Sandbox::copy_from_course(const Lesson& lesson) const {
  Lesson original = lesson;
  original.root = Recipe(own_build_folder(), "toolchain").value("source");
  for (const auto part : {&Lesson::page, &Lesson::contract, &Lesson::starter, &Lesson::solution,
                          &Lesson::solution_page}) {
    put((lesson.*part)(), read_file((original.*part)()));
  }
  put(lesson.exercise(), read_file(original.starter()));
  put(lesson.page().replace_filename("hints.md"),
      "# Hints\n\n## Hint 1\n\nA question.\n\n## Hint 2\n\nA pointer.\n\n## Hint 3\n\nNearly.\n");
}

Invocation Sandbox::command(std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), runner_program());
  Invocation invocation{.arguments = std::move(arguments), .folder = root_};
  invocation.environment.unset_starting_with("WARPWISE_");
  invocation.environment.set("WARPWISE_COURSE_DIR", root_);
  // A machine with a GPU then gives the same results as one without.
  invocation.environment.set("CUDA_VISIBLE_DEVICES", "");
  return invocation;
}

ProcessResult Sandbox::course(std::vector<std::string> arguments) const {
  return run_process(command(std::move(arguments)));
}

fs::path Sandbox::put(const fs::path& name, const std::string& text) const {
  fs::path path = root_ / name;
  fs::create_directories(path.parent_path());
  write_file(path, text);
  return path;
}

nlohmann::json Sandbox::read_json(const fs::path& name) const {
  return nlohmann::json::parse(read_file(root_ / name));
}

std::string Sandbox::answer_with(const std::string& statement,
                                 const std::string& declarations) const {
  return declarations + "\nstatic void misbehave() {\n" + statement +
         "\n}\n"
         "#include \"exercise.hpp\"\n"
         "#define matrix_add add_correctly\n" +
         read_file(add_.solution()) +
         "#undef matrix_add\n"
         "void matrix_add(const float* a, const float* b, float* c, int rows, int cols) {\n"
         "  misbehave();\n"
         "  add_correctly(a, b, c, rows, cols);\n"
         "}\n";
}

}  // namespace warpwise::runner
