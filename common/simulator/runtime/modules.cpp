#include "simulator/runtime/modules.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <charconv>

#include "simulator/ptx/fatbin.hpp"
#include "simulator/runtime/tool.hpp"
#include "simulator/toolchain.hpp"

namespace warpwise::runtime {
namespace {

// What ptxas prints. Like the driver's copy of it, it calls the text "application ptx input".
std::vector<std::string> run_ptxas(std::string_view text, int architecture,
                                   std::vector<std::string> command) {
  // Both files live in memory, and ptxas inherits them.
  const int source = memfd_create("ptx", 0), object = memfd_create("cubin", 0);
  const std::string path = fmt::format("/proc/self/fd/{}", source);
  std::string target = fmt::format("sm_{}", architecture);
  if (text.find(".target " + target + 'a') != std::string_view::npos) target += 'a';
  command.insert(command.begin(),
                 {kPtxas, "-arch=" + target, "-o", fmt::format("/proc/self/fd/{}", object), path});
  std::vector<std::string> lines;
  if (write(source, text.data(), text.size()) == std::ssize(text)) {
    Tool ptxas(std::move(command));
    while (auto line = ptxas.read_line()) {
      const std::size_t at = line->find(path);
      if (at != std::string::npos) line->replace(at, path.size(), "application ptx input");
      lines.push_back(std::move(*line));
    }
  }
  close(source);
  close(object);
  return lines;
}

// A program may load one text many times, and each run of ptxas takes tens of milliseconds.
const std::vector<std::string>& ptxas_output(std::string_view text, int architecture,
                                             const std::vector<std::string>& options) {
  using Question = std::pair<int, std::vector<std::string>>;
  using Answers = std::map<Question, std::vector<std::string>>;
  static auto& texts = *new std::map<std::string, Answers>;
  const auto [answer, is_new] = texts[std::string(text)].try_emplace({architecture, options});
  if (is_new) answer->second = run_ptxas(text, architecture, options);
  return answer->second;
}

int ask_ptxas(const Symbol& kernel, int architecture) {
  constexpr std::string_view kUsed = "Used ";
  int registers = 0;
  for (const std::string& line :
       ptxas_output(kernel.module->text(), architecture, {"-v", "-e", kernel.name})) {
    const std::size_t at = line.find(kUsed);
    if (at != std::string::npos)
      std::from_chars(line.data() + at + kUsed.size(), line.data() + line.size(), registers);
  }
  return registers;
}

}  // namespace

std::string ptxas_errors(std::string_view text, int architecture) {
  std::string errors;
  for (const std::string& line : ptxas_output(text, architecture, {"-O0"})) {
    if (line.find(" error   : ") != std::string::npos ||
        line.find(" fatal   : ") != std::string::npos)
      errors += (errors.empty() ? "" : "\n") + line;
  }
  return errors;
}

std::string_view Module::text() const {
  return fatbin_ ? ptx::ptx_in(ptx::fatbin_at(fatbin_)) : ptx_;
}

const ptx::Module& Module::parsed() {
  if (!parsed_) parsed_ = ptx::parse(text());
  return *parsed_;
}

Registry& registry() {
  static Registry& instance = *new Registry;
  return instance;
}

const Symbol* variable_behind(std::uint64_t address) {
  for (const auto& [stand_in, variable] : registry().variables) {
    if (address - reinterpret_cast<std::uint64_t>(stand_in) < variable.host_bytes) return &variable;
  }
  return nullptr;
}

int registers_per_thread(const Symbol& kernel, int architecture) {
  static auto& counts = *new std::map<std::pair<const Symbol*, int>, int>;
  architecture = std::max(architecture, kernel.module->parsed().architecture);
  const auto [known, is_new] = counts.try_emplace({&kernel, architecture});
  if (is_new) known->second = ask_ptxas(kernel, architecture);
  return known->second;
}

}  // namespace warpwise::runtime
