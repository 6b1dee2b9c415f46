#include <fmt/format.h>

#include <algorithm>

#include "runner/commands/command.hpp"
#include "runner/commands/input_file.hpp"
#include "runner/commands/simulator_options.hpp"
#include "runner/judge/judge.hpp"
#include "runner/system/text.hpp"
#include "runner/toolchain/library_stand_ins.hpp"
#include "runner/toolchain/nvcc_flags.hpp"
#include "runner/toolchain/simulator_environment.hpp"
#include "runner/toolchain/targets.hpp"

namespace warpwise::runner {
namespace {

std::string ask_nvcc(const std::string& question) {
  const std::string nvcc = Recipe(own_build_folder(), "toolchain").value("nvcc");
  return run_process({.arguments = {nvcc, question}}).output;
}

class Sim : public Command {
 public:
  std::vector<Option> options() override {
    std::vector<Option> options = {
        {"FILES", &files_,
         "Source and object files, and nvcc's flags. The program's arguments follow --"},
        {"--arch", &architecture_, "The compute capability to compile for", "N"},
        {"--compiler-memory", &compiler_mebibytes_, "What the compiler may use", "MIB"},
        {"--openmp", &openmp_, "Compile the host code with OpenMP"},
        {"-G", &device_debug_, "Do not optimise kernels, which can delete a mistake"},
        {"-D", &defines_, "Define a macro", "NAME[=VALUE]"},
        {"-I", &include_folders_, "Look for headers in this folder", "DIR"}};
    simulator_.add_to(options);
    return options;
  }

  std::vector<std::string>* words_after_dashes() override { return &arguments_; }

  void take_foreign_words(std::vector<std::string>& words) override {
    nvcc_flags_ = take_nvcc_flags(words, ask_nvcc("--help"), options());
  }

  int run(const Course& course) override {
    simulator_.validate();
    const ProgramRequest request = make_request(course);
    const Program program(course, request);
    fmt::print(stderr, "{}", program.build_output());
    Simulation simulation{.exit_status = kExitNotYet};
    if (const std::optional<report::Finding>& failure = program.failure()) {
      simulation.report.findings = {*failure};
      // A compiler that was stopped has not said why.
      if (failure->kind == "compile-limit" || simulator_.findings.is_gcc())
        simulator_.findings.print(*failure);
    } else {
      Invocation call = program.on_simulator(simulator_.device);
      if (links("nvrtc")) redirect_static_runtime(call.environment, course.build());  // For PTX.
      call.arguments.insert(call.arguments.end(), arguments_.begin(), arguments_.end());
      simulation = simulator_.run(call, parser_for(program));
    }
    html::Explanation page{.title = fs::path(files_[0]).filename().string()};
    for (const Source& source : request.sources) {
      page.sources.push_back({source.path.string(), try_read_file(source.path).value_or("")});
    }
    simulator_.write_files(course, simulation, page);
    return simulation.exit_status;
  }

 private:
  ProgramRequest make_request(const Course& course) {
    if (files_.empty()) throw CommandError(kExitUsage, "name a program: ./course sim FILE.cu");
    if (architecture_ != ProgramRequest().architecture) require_known_architecture();
    ProgramRequest request{
        .recipe = "any_program",
        .what = "the simulator",
        .defines = defines_,
        .architecture = static_cast<int>(architecture_),
        .device_debug = device_debug_,
        .describes_variables = true,
        .openmp = openmp_,
        .compiler_memory_bytes = std::min<std::size_t>(compiler_mebibytes_, INT32_MAX) * kMebibyte};
    const FlagEffects effects = apply_nvcc_flags(nvcc_flags_, simulator_.device, request);
    for (const std::string& file : files_) add_file(require_input_file(file), request);
    for (const std::string& folder : include_folders_) {
      request.include_folders.push_back(fs::absolute(folder));
    }
    for (const std::string& note : effects.notes) fmt::print(stderr, "course: {}\n", note);
    if (simulator_.device.empty()) simulator_.device = effects.fitting_card;
    if (simulator_.device.empty()) simulator_.device = kDefaultProfile;
    if (has_flag("--library")) {
      if (links("cublas")) provide_for_cublas(course);
      build_target(course, "warpwise_stand_ins", "the stand-ins for NVIDIA's libraries");
      request.nvcc_flags.insert(request.nvcc_flags.begin(),
                                "--library-path=" + stand_in_libraries(course.build()).string());
      // LD_LIBRARY_PATH cannot replace a library that the older kind of search path finds.
      request.nvcc_flags.emplace_back("--linker-options=--enable-new-dtags");
    }
    return request;
  }

  bool has_flag(const std::string& name) const {
    return std::ranges::count(nvcc_flags_, name, &NvccFlag::name) > 0;
  }

  bool links(const std::string& library) const {
    return std::ranges::any_of(nvcc_flags_, [&](const NvccFlag& flag) {
      return flag.name == "--library" && contains(',' + flag.value + ',', ',' + library + ',');
    });
  }

  void add_file(const fs::path& file, ProgramRequest& request) const {
    const std::string extension = ' ' + file.extension().string() + ' ';
    if (contains(" .o .a .so ", extension)) {
      request.objects.push_back(file);
      if (extension == " .so ") request.library_folders.push_back(file.parent_path());
    } else if (contains(" .cu .cpp .cc .cxx .c ", extension) || has_flag("--x")) {
      request.sources.push_back({file});
    } else {
      throw CommandError(kExitUsage,
                         shown_path(file) +
                             " is not a .cu or .cpp file, nor a .c, .o, .a or .so file.\nA program "
                             "that is built already runs with ./course exec -- PROGRAM");
    }
  }

  void require_known_architecture() const {
    const std::string known = ask_nvcc("--list-gpu-arch");
    if (contains(known, fmt::format("compute_{}\n", architecture_))) return;
    throw CommandError(kExitUsage,
                       fmt::format("this nvcc has no --arch {}. It has {}.", architecture_,
                                   join(split_lines(replace_all(known, "compute_", "")), ", ")));
  }

  SimulatorOptions simulator_;
  std::vector<NvccFlag> nvcc_flags_;
  std::vector<std::string> files_;
  std::vector<std::string> defines_;
  std::vector<std::string> include_folders_;
  std::vector<std::string> arguments_;
  std::int64_t architecture_ = ProgramRequest().architecture;
  std::int64_t compiler_mebibytes_ = kAnswerMemoryBytes / kMebibyte;
  bool device_debug_ = false;
  bool openmp_ = false;
};

const Registration<Sim> kSim(100, "sim", "Compile a CUDA program and run it on the simulator");

}  // namespace
}  // namespace warpwise::runner
