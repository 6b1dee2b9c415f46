#include "simulator/wording/wording.hpp"

#include <fmt/format.h>

#include <fstream>
#include <map>
#include <mutex>

namespace warpwise::wording {
namespace {

constexpr std::string_view kIdentifier =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

std::string_view leading_identifier(std::string_view text) {
  return text.substr(0, text.find_first_not_of(kIdentifier));
}

bool occurs_once(std::string_view text, std::string_view word) {
  return text.find(word) != std::string_view::npos && text.find(word) == text.rfind(word);
}

std::string given_name(const events::Buffer& buffer) {
  if (!buffer.name.empty() || !buffer.allocated) return buffer.name;
  static auto& names = *new std::map<const events::Place*, std::string>;
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  const auto [known, is_new] = names.try_emplace(buffer.allocated);
  if (is_new) known->second = allocated_name(source_text(buffer.allocated->line()));
  return known->second;
}

const char* kind_name(events::BufferKind kind) {
  switch (kind) {
    case events::BufferKind::constant:
      return "the constant array";
    case events::BufferKind::pinned:
      return "the pinned buffer";
    case events::BufferKind::managed:
      return "the managed buffer";
    case events::BufferKind::array:
      return "the CUDA array";
    case events::BufferKind::shared:
      return "the shared array";
    case events::BufferKind::dynamic_shared:
      return "dynamic shared memory";
    case events::BufferKind::local:
      return "the thread's local memory";
    default:
      return "the buffer";
  }
}

// Whether there is a comma outside all brackets.
bool lists_several(std::string_view text) {
  int depth = 0;
  for (const char letter : text) {
    if (letter == '(' || letter == '{') ++depth;
    if (letter == ')' || letter == '}') --depth;
    if (letter == ',' && depth == 0) return true;
  }
  return false;
}

}  // namespace

std::string source_text(const events::SourceLine& at) {
  std::ifstream file(at.file);
  std::string text;
  for (int line = 0; line < at.line; ++line) {
    if (!std::getline(file, text)) return {};
  }
  return text;
}

std::string allocated_name(std::string_view line) {
  line = line.substr(0, line.find("//"));
  for (const std::string_view call : {"cudaMalloc", "cudaHostAlloc"}) {
    if (!occurs_once(line, call)) continue;
    const std::string_view arguments = line.substr(line.find(call));
    const std::string_view first = arguments.substr(0, arguments.find(','));
    if (first.find('&') == std::string_view::npos) return {};
    const std::string_view pointer = first.substr(first.find('&') + 1);
    const std::string_view name = leading_identifier(pointer);
    const bool is_whole = pointer.find_first_not_of(") ", name.size()) == std::string_view::npos;
    return is_whole ? std::string(name) : std::string();
  }
  if (!occurs_once(line, "DeviceBuffer<") || !occurs_once(line, "> ")) return {};
  const std::string_view declarators = line.substr(line.find("> ") + 2);
  return lists_several(declarators) ? std::string() : std::string(leading_identifier(declarators));
}

std::string coordinates(events::Dim at, events::Dim extent) {
  if (extent.z > 1) return fmt::format("({}, {}, {})", at.x, at.y, at.z);
  return extent.y > 1 ? fmt::format("({}, {})", at.x, at.y) : std::to_string(at.x);
}

std::string shape(events::Dim extent) {
  if (extent.z != 1) return fmt::format("{} x {} x {}", extent.x, extent.y, extent.z);
  return extent.y != 1 ? fmt::format("{} x {}", extent.x, extent.y) : std::to_string(extent.x);
}

std::string thread_name(const events::KernelStart& kernel, std::uint64_t block, int thread) {
  return fmt::format("thread {} of block {}", coordinates(kernel.block.at(thread), kernel.block),
                     coordinates(kernel.grid.at(block), kernel.grid));
}

std::string in_kernel(const events::KernelStart& kernel, const events::WarpAt& at, int lane) {
  return fmt::format("In kernel `{}`, {}", kernel.kernel,
                     thread_name(kernel, at.block, at.warp * events::kWarpSize + lane));
}

report::Location location_of(const events::Place* place) {
  if (!place) return {};
  events::SourceLine line = place->line();
  return {std::move(line.file), line.line};
}

std::string line_name(const events::Place* place, const events::Place* beside) {
  const events::SourceLine at = place ? place->line() : events::SourceLine{};
  if (at.file.empty()) return "a line of the calling code";
  if (beside && beside->line().file == at.file) return fmt::format("line {}", at.line);
  return fmt::format("{}:{}", at.file.substr(at.file.rfind('/') + 1), at.line);
}

std::string short_name(const events::Buffer& buffer) {
  std::string name = given_name(buffer);
  if (!name.empty()) return name;

  const bool has_line = buffer.allocated && !buffer.allocated->line().file.empty();
  return kind_name(buffer.kind) + (has_line ? " from " + line_name(buffer.allocated) : "");
}

std::string buffer_name(const events::Buffer& buffer) {
  const std::string name = given_name(buffer);
  const bool has_line = buffer.allocated && !buffer.allocated->line().file.empty();
  if (name.empty()) {
    return kind_name(buffer.kind) +
           (has_line ? " allocated at " + line_name(buffer.allocated) : "");
  }
  if (has_line && buffer.name.empty())
    return fmt::format("`{}` (allocated at {})", name, line_name(buffer.allocated));
  const bool says_kind =
      buffer.kind == events::BufferKind::shared || buffer.kind == events::BufferKind::constant;
  return says_kind ? fmt::format("{} `{}`", kind_name(buffer.kind), name)
                   : fmt::format("`{}`", name);
}

std::uint64_t element_size(const events::Buffer& buffer, int accessed_bytes) {
  return buffer.element_bytes != 0 ? buffer.element_bytes : std::max(accessed_bytes, 1);
}

std::string element_name(const events::Buffer& buffer, std::int64_t offset, int element_bytes) {
  const auto size = static_cast<std::int64_t>(element_size(buffer, element_bytes));
  const std::int64_t index = (offset < 0 ? offset - size + 1 : offset) / size;
  const auto columns = static_cast<std::int64_t>(buffer.columns);
  const bool is_inside = offset >= 0 && static_cast<std::uint64_t>(offset) < buffer.size;
  const std::string cell = columns != 0 && is_inside ? fmt::format(" (row {}, column {})",
                                                                   index / columns, index % columns)
                                                     : "";
  return fmt::format("element {}{} of {}", index, cell, buffer_name(buffer));
}

const char* freeing_call(const events::Buffer& buffer) {
  if (buffer.is_from_heap) return "free or delete in a kernel";
  if (buffer.kind == events::BufferKind::pinned) return "cudaFreeHost";
  return buffer.kind == events::BufferKind::array ? "cudaFreeArray" : "cudaFree";
}

std::string reset_advice(std::string_view call) {
  return fmt::format(
      "{} destroys every buffer, stream and event of the device's context. Call it only after the "
      "last of them has been used and freed, also by a destructor, or leave it out.",
      call);
}

const char* verb(events::Operation operation) {
  return operation == events::Operation::load    ? "reads"
         : operation == events::Operation::store ? "writes"
                                                 : "updates";
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace warpwise::wording
