#include "runner/toolchain/building/linker.hpp"

#include <fmt/format.h>

#include "runner/system/text.hpp"
#include "runner/toolchain/building/compiler.hpp"
#include "runner/toolchain/diagnostics.hpp"

namespace warpwise::runner {
namespace {

// The linker's arguments for objects and libraries that may need each other in any order.
Words as_group(const Words& items) {
  Words group = {"-Wl,--start-group"};
  for (const std::string& item : items) {
    group.push_back(item);
    if (item.starts_with('/') && contains(fs::path(item).filename().string(), ".so")) {
      group.push_back("-Wl,-rpath," + fs::path(item).parent_path().string());
    }
  }
  group.emplace_back("-Wl,--end-group");
  return group;
}

}  // namespace

void Linker::link(Words objects, const ProgramRequest& request) {
  if (request.is_relocatable || !request.nvcc_flags.empty() || !request.objects.empty()) {
    return link_with_nvcc(std::move(objects), request);
  }
  if (recipe_.has("relocatable")) objects.push_back(link_device_code(objects, request));
  if (request.openmp) objects.emplace_back("-fopenmp");
  const Words parts = recipe_.values("link");
  if (request.is_under_test && recipe_.has("whole_program")) {
    // testing/program.cpp looks for the answer under this name.
    link_executable(std::string(kExecutable) + ".answer", objects, recipe_.values("answer_link"));
    link_executable(kExecutable, {}, parts);
    return;
  }
  const auto symbols =
      request.is_under_test ? symbols_of_answer(objects[0]) : std::vector<Symbol>();
  if (recipe_.has("module_linker")) {
    // The executable only starts another program, in which a module can replace nothing.
    link_module("answer", std::move(objects));
    link_module("tests", {});
    link_executable(kExecutable, {}, parts);
  } else if (request.is_under_test) {
    link_apart(objects[0], symbols);
  } else {
    link_executable(kExecutable, objects, parts);
  }
}

std::vector<Symbol> Linker::symbols_of_answer(const std::string& object) const {
  const ProcessResult listing = tools_.run_quietly(
      {tools_.toolchain().value("nm"), "--portability", "--extern-only", object});
  if (!listing.succeeded()) tools_.blame("nm");
  std::vector<Symbol> symbols = parse_symbols(listing.output);
  if (!reaches_into_tests(symbols)) return symbols;
  throw BuildFailed{{.kind = "uses-tests",
                     .message =
                         "Your file uses a function or a variable of the tests themselves.\nAn "
                         "answer may use CUDA, the standard library and support/."}};
}

// Only nvcc knows what each of a user's flags means for linking.
void Linker::link_with_nvcc(Words objects, const ProgramRequest& request) {
  Words command = nvcc_command(request, recipe_, tools_);
  std::erase_if(command, [](const std::string& word) { return word.starts_with("--x="); });
  // A link keeps the characters of a path away from nvcc's shell.
  for (const fs::path& file : request.objects) {
    objects.push_back(fmt::format("./object_{}{}", objects.size() + 1, file.extension().string()));
    fs::create_symlink(file, tools_.folder() / objects.back());
    if (file.extension() == ".so") objects.back() = tools_.folder() / objects.back();
  }
  append(command, objects);
  append(command, {"-cudart=shared", "-o", kExecutable});
  run_linker(command);
}

std::string Linker::link_device_code(const Words& objects, const ProgramRequest& request) {
  Words command = nvcc_command(request, recipe_, tools_);
  append(command, objects);
  append(command, recipe_.values("relocatable"));
  append(command, {"-dlink", "-cudadevrt=none", "-o", "device_link.o"});
  run_linker(command);
  return command.back();
}

void Linker::link_executable(const std::string& name, const Words& objects, const Words& parts) {
  Words command = tools_.toolchain().values("linker");
  append(command, objects);
  append(command, {"-o", name});
  append(command, as_group(parts));
  run_linker(command);
}

void Linker::link_module(const std::string& role, Words items) {
  append(items, recipe_.values(role + "_link"));
  if (items.empty()) return;
  Words command = recipe_.values("module_linker");
  append(command, {kExecutable, role});
  append(command, items);
  run_linker(command);
}

// The answer comes after everything else, so the linker prefers the others' inline functions, and
// can tell which other names it would replace. Those are made local to the answer.
void Linker::link_apart(const std::string& object, const std::vector<Symbol>& symbols) {
  Words command = tools_.toolchain().values("linker"), items = recipe_.values("link");
  append(command, {"-o", kExecutable});
  append(command, as_group(items));
  append(command, {"-Wl,--push-state,--no-as-needed,-lstdc++,-lm,-lgcc_s,-lc,--pop-state", object});
  std::erase_if(items, [](const std::string& item) { return item.ends_with(".o"); });
  append(command, as_group(items));

  write_file(tools_.folder() / "trace.txt", trace_options(symbols));
  Words tracing = command;
  tracing.emplace_back("-Wl,@trace.txt");
  const ProcessResult traced = tools_.run_quietly(std::move(tracing));
  std::string rivals;
  for (const Symbol& rival : rival_symbols(symbols, object, traced.errors + traced.output)) {
    rivals += rival.name + '\n';
    // A weak C++ function is just an instance of one of the library's templates.
    if (rival.type == 'T' || (rival.type == 'W' && !rival.name.starts_with("_Z")))
      redefined_functions_.push_back(rival.name);
  }
  if (rivals.empty() && traced.succeeded()) return;
  if (!rivals.empty()) {
    write_file(tools_.folder() / "rivals.txt", rivals);
    const std::string objcopy = tools_.toolchain().value("objcopy");
    if (!tools_.run({objcopy, "--localize-symbols=rivals.txt", object}).succeeded())
      tools_.blame("objcopy");
  }
  run_linker(command);
}

void Linker::run_linker(const Words& command) {
  const ProcessResult result = tools_.run(command);
  if (result.succeeded()) return;
  auto failure = first_link_error(result.errors);
  if (!failure) tools_.blame("the linker");
  throw BuildFailed{std::move(*failure)};
}

}  // namespace warpwise::runner
