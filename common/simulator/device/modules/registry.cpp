#include "simulator/device/modules/registry.hpp"

#include <charconv>

#include "simulator/device/modules/compilation.hpp"
#include "simulator/ptx/fatbin.hpp"
#include "simulator/ptx/linker.hpp"

namespace warpwise::device {
namespace {

// nvcc links this library of NVIDIA's into every program that has separate compilation. It
// records no name, but no other code makes the driver's system calls for launches.
bool is_device_runtime(std::string_view ptx) {
  return ptx.find("__cuda_syscall_cnp") != std::string_view::npos;
}

// With --compile-only, ptxas reports on every kernel of the file.
int registers_in(const std::vector<std::string>& report, const std::string& kernel) {
  constexpr std::string_view kUsed = "Used ";
  int registers = 0;
  bool is_about_kernel = false;
  for (const std::string& line : report) {
    is_about_kernel |= line.find('\'' + kernel + '\'') != std::string::npos;
    const std::size_t at = line.find(kUsed);
    if (!is_about_kernel || at == std::string::npos) continue;
    std::from_chars(line.data() + at + kUsed.size(), line.data() + line.size(), registers);
    break;
  }
  return registers;
}

}  // namespace

const std::vector<std::string>& Module::texts() {
  if (!texts_.empty()) return texts_;
  std::vector<std::string> texts;
  for (const void* fatbin : fatbins_) {
    std::string text = ptx::ptx_for(ptx::parts_of(ptx::fatbin_at(fatbin)), architecture_);
    if (!is_device_runtime(text)) texts.push_back(std::move(text));
  }
  return texts_ = std::move(texts);
}

const ptx::Module& Module::parsed() {
  if (parsed_) return *parsed_;
  std::vector<ptx::Module> units;
  for (const std::string_view text : texts()) units.push_back(ptx::parse(text));
  parsed_ = units.size() == 1 ? std::move(units[0]) : ptx::link(std::move(units));
  return *parsed_;
}

int Module::registers_per_thread(Host& host, const std::string& kernel, int architecture) {
  architecture = std::max(architecture, parsed().architecture);
  const auto [known, is_new] = registers_.try_emplace({kernel, architecture});
  if (!is_new) return known->second;
  std::vector<std::string> options = {"-v", "-e", kernel};
  const bool is_linked = fatbins_.size() > 1 || texts().size() > 1;
  if (is_linked) options.emplace_back("--compile-only");
  for (const std::string_view text : texts()) {
    if (text.find(".entry " + kernel + '(') == std::string_view::npos && is_linked) continue;
    std::vector<std::string> limited = options;
    if (const unsigned most = register_limit_of(text))
      limited.push_back("--maxrregcount=" + std::to_string(most));
    known->second = registers_in(host.assemble(text, architecture, limited), kernel);
  }
  return known->second;
}

const Symbol* Registry::variable_behind(std::uint64_t address) const {
  for (const auto& [stand_in, variable] : variables) {
    if (address - reinterpret_cast<std::uint64_t>(stand_in) < variable.host_bytes) return &variable;
  }
  return nullptr;
}

}  // namespace warpwise::device
