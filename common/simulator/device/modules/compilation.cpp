#include "simulator/device/modules/compilation.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <charconv>
#include <cstdio>

#include "simulator/device/system.hpp"
#include "simulator/ptx/fatbin.hpp"

namespace warpwise::device {
namespace {

constexpr const char* kFatbinStart = "\x50\xED\x55\xBA";
constexpr const char* kCubinStart = "\177ELF";
constexpr std::string_view kNextUnit = "\n// warpwise: linked with\n";
constexpr std::string_view kRegisterLimit = "\n// warpwise: registers at most ";

bool begins_like_ptx(std::string_view text) {
  for (;;) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
    if (!text.starts_with("//") && !text.starts_with("/*")) return text.starts_with(".version");
    const std::string_view closing = text[1] == '/' ? "\n" : "*/";
    const std::size_t end = text.find(closing, 2);
    if (end == std::string_view::npos) return false;
    text.remove_prefix(end + closing.size());
  }
}

// Why ptxas cannot compile `text` for a card, a line for each fault. Empty if it can.
std::string ptxas_errors(Host& host, std::string_view text, int architecture, bool is_unit) {
  const std::vector<std::string> units = linked_units(text);
  std::vector<std::string> options = {"-O0"};
  if (is_unit || units.size() > 1) options.emplace_back("--compile-only");
  std::string errors;
  for (const std::string& unit : units) {
    for (const std::string& line : host.assemble(unit, architecture, options)) {
      if (line.find(" error   : ") != std::string::npos ||
          line.find(" fatal   : ") != std::string::npos)
        errors += (errors.empty() ? "" : "\n") + line;
    }
  }
  return errors;
}

DeviceCode compile_ptx(Host& host, std::string_view text, int architecture, bool is_unit) {
  if (!begins_like_ptx(text)) {
    return {.error = Error::invalid_kernel_image,
            .reason = "the code is no cubin or fatbin, and does not begin with PTX's .version"};
  }
  std::string log = ptxas_errors(host, text, architecture, is_unit);
  if (log.empty()) return {.ptx = std::string(text)};
  const std::string first = log.substr(0, log.find('\n'));
  const bool is_too_new = first.find("Unsupported .version") != std::string::npos;
  return {
      .error = is_too_new ? Error::unsupported_ptx_version : Error::invalid_ptx,
      .reason = fmt::format("the PTX {} ({})",
                            is_too_new ? "is newer than the driver" : "does not compile", first),
      .log = std::move(log)};
}

DeviceCode compile_fatbin(Host& host, std::string_view fatbin, int architecture, bool is_unit) {
  std::vector<ptx::FatbinPart> parts;
  try {
    parts = ptx::parts_of(fatbin);
  } catch (const ptx::ReadError& damage) {
    return {.error = Error::invalid_ptx, .reason = damage.what()};
  }
  const std::uint32_t card = architecture;
  std::erase_if(parts, [&](const ptx::FatbinPart& part) {
    return part.architecture > card || (!part.is_ptx && part.architecture / 10 != card / 10);
  });
  if (!parts.empty()) return compile_ptx(host, ptx::ptx_for(parts, card), architecture, is_unit);
  return {.error = Error::no_kernel_image_for_device,
          .reason = fmt::format("the fatbin has neither a cubin nor PTX that fits sm_{}", card)};
}

DeviceCode compile_any(Call& call, std::string_view code, bool is_unit) {
  const int architecture = std::max(call.profile().architecture(), kOldestCompiledFor);
  if (code.starts_with(kCubinStart)) {
    call.unsupported(fmt::format(
        "a cubin's machine code.\nLoad PTX, or a fatbin that holds some. nvcc writes PTX with "
        "-ptx -arch=sm_{}",
        architecture));
  }
  Host& host = call.system.host;
  return code.starts_with(kFatbinStart)
             ? compile_fatbin(host, code, architecture, is_unit)
             : compile_ptx(host, code.substr(0, code.find('\0')), architecture, is_unit);
}

}  // namespace

DeviceCode compile_from_memory(Call& call, const void* code) {
  const std::string_view text = static_cast<const char*>(code);
  return compile_code(call, text.starts_with(kFatbinStart) ? ptx::fatbin_at(code) : text);
}

DeviceCode compile_code(Call& call, std::string_view code) {
  return compile_any(call, code, false);
}

DeviceCode compile_unit(Call& call, std::string_view code) { return compile_any(call, code, true); }

void link_unit(std::string& linked, const std::string& unit) {
  if (!linked.empty()) linked += kNextUnit;
  linked += unit;
}

std::vector<std::string> linked_units(std::string_view ptx) {
  std::vector<std::string> units;
  for (std::size_t end = 0; end != std::string_view::npos;) {
    end = ptx.find(kNextUnit);
    units.emplace_back(ptx.substr(0, end));
    if (end != std::string_view::npos) ptx.remove_prefix(end + kNextUnit.size());
  }
  return units;
}

void limit_registers(std::string& unit, unsigned most) {
  if (most != 0 && !unit.empty()) unit += fmt::format("{}{}\n", kRegisterLimit, most);
}

unsigned register_limit_of(std::string_view unit) {
  unsigned most = 0;
  if (const std::size_t at = unit.find(kRegisterLimit); at != std::string_view::npos)
    std::from_chars(unit.data() + at + kRegisterLimit.size(), unit.data() + unit.size(), most);
  return most;
}

std::string read_code_file(Call& call, const char* path) {
  call.require(path != nullptr, "the file's name is null");
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path, "rb"), std::fclose);
  struct stat status{};
  call.require(file && fstat(fileno(file.get()), &status) == 0,
               fmt::format("it cannot open \"{}\"", path), Error::file_not_found);
  call.require(!S_ISDIR(status.st_mode), fmt::format("\"{}\" is a folder", path),
               Error::memory_allocation);
  std::string bytes(status.st_size, '\0');
  bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file.get()));
  call.require(!bytes.empty(), fmt::format("\"{}\" is empty", path), Error::invalid_kernel_image);
  return bytes;
}

}  // namespace warpwise::device
