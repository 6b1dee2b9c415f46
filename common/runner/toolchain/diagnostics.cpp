#include "runner/toolchain/diagnostics.hpp"

#include <cxxabi.h>
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <functional>
#include <memory>

#include "report/long_names.hpp"
#include "runner/system/text.hpp"
#include "runner/toolchain/compile_advice.hpp"
#include "runner/toolchain/pasted_characters.hpp"

namespace warpwise::runner {
namespace {

bool is_digits(const std::string& text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string::npos;
}

// Takes ":12" off the end of `text`. Zero if it is not there.
int take_number(std::string& text) {
  const std::size_t colon = text.rfind(':');
  if (colon == std::string::npos || !is_digits(text.substr(colon + 1))) return 0;
  const int number = static_cast<int>(std::strtol(text.c_str() + colon + 1, nullptr, 10));
  text.erase(colon);
  return number;
}

// nvcc writes "file(12)", gcc "file:12:5" or "file:12".
report::Location parse_location(std::string text) {
  if (text.ends_with(')') && contains(text, "(")) {
    text.pop_back();
    text[text.rfind('(')] = ':';
  }
  const int last = take_number(text);
  const int before = take_number(text);
  if (last == 0) return {};
  return {text, before > 0 ? before : last};
}

// An error inside a header is followed by a trail: "instantiation of ... at line 9 of FILE".
int line_that_led_there(const std::string& trail, const std::string& source) {
  const std::size_t end = trail.find(" of " + source);
  if (end == std::string::npos) return 0;
  const std::size_t start = trail.rfind(' ', end - 1) + 1;
  const std::string number = trail.substr(start, end - start);
  return is_digits(number) ? static_cast<int>(std::strtol(number.c_str(), nullptr, 10)) : 0;
}

bool is_in_a_name(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

// A library's call to a host function has no trail. This gives `Less`, the name to look for, from:
// calling a __host__ function("mine::Less<int>::operator ()(int) const")
std::string host_function_in(const std::string& message) {
  const std::string lead = "calling a __host__ function(\"";
  if (!message.starts_with(lead)) return "";
  std::string name = message.substr(lead.size());
  name.resize(std::min({name.size(), name.find_first_of("(<\""), name.find("::operator")}));
  return {std::find_if_not(name.rbegin(), name.rend(), is_in_a_name).base(), name.end()};
}

// Zero if no line has `name` as a whole word before its comment.
int first_line_with(const std::string& name, const std::string& text) {
  if (name.empty()) return 0;
  int number = 0;
  for (const std::string& line : split_lines(text)) {
    ++number;
    std::string words = ' ' + line.substr(0, line.find("//")) + ' ';
    std::ranges::replace_if(words, std::not_fn(is_in_a_name), ' ');
    if (contains(words, ' ' + name + ' ')) return number;
  }
  return 0;
}

// What ld quotes after `lead`, as in: undefined reference to `f(int)'
// The host's linker does this itself, and the device linker does not.
std::string demangled(const std::string& name) {
  if (!name.starts_with("_Z")) return name;
  const std::unique_ptr<char, void (*)(void*)> readable(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
  return readable ? readable.get() : name;
}

std::string quoted_after(const std::string& output, const std::string& lead) {
  const std::size_t at = std::min(output.find(lead + " `"), output.find(lead + " '"));
  if (at == std::string::npos) return "";
  const std::size_t start = at + lead.size() + 2;
  return output.substr(start, output.find('\'', start) - start);
}

}  // namespace

std::optional<report::Finding> first_compile_error(const std::string& output,
                                                   const std::string& source,
                                                   const std::string& source_text) {
  for (const std::string& line : split_lines(output)) {
    if (line.starts_with(' ')) continue;  // Quoted source.
    if (line.starts_with("ptxas") && (contains(line, "error ") || contains(line, "fatal "))) {
      return report::Finding{.kind = "compile-error",
                             .message = trim(line.substr(line.find(" : ") + 2))};
    }
    for (const char* marker : {": error", ": fatal error", ": catastrophic error"}) {
      const std::size_t at = line.find(marker);
      if (at == std::string::npos) continue;
      const report::Location location = parse_location(line.substr(0, at));
      if (location.file.empty() || location.file.ends_with("/crt/host_config.h") ||
          contains(line, "No space left on device")) {
        return std::nullopt;
      }
      const std::string message = trim(line.substr(line.find(':', at + 1) + 1));
      report::Finding finding{.kind = "compile-error",
                              .message = with_compile_advice(report::shorten_templates(message))};
      if (location.file == source) {
        if (auto pasted = describe_pasted_character(source_text, location.line))
          finding.message = std::move(*pasted);
      } else {
        int origin = line_that_led_there(output.substr(output.find(line)), source);
        if (origin == 0) origin = first_line_with(host_function_in(message), source_text);
        if (origin != 0) finding.locations.push_back({source, origin});
      }
      finding.locations.push_back(location);
      return finding;
    }
  }
  return std::nullopt;
}

std::optional<report::Finding> first_link_error(const std::string& output) {
  report::Finding finding{.kind = "link-error"};
  if (const auto name = quoted_after(output, "undefined reference to"); !name.empty()) {
    finding.message = fmt::format("Nothing defines {}.", name);
  } else if (const auto entry = quoted_after(output, "required symbol"); !entry.empty()) {
    finding.message = fmt::format("Nothing defines {}.", entry);
  } else if (const auto device = quoted_after(output, "Undefined reference to"); !device.empty()) {
    finding.message = fmt::format("Nothing defines {} in device code.", demangled(device));
  } else if (const auto second = quoted_after(output, "Multiple definition of"); !second.empty()) {
    finding.message = fmt::format("{} is defined twice in device code.", demangled(second));
  } else if (const auto twin = quoted_after(output, "multiple definition of"); !twin.empty()) {
    finding.message = fmt::format("{} is defined twice.", twin);
  } else {
    return std::nullopt;
  }
  return finding;
}

}  // namespace warpwise::runner
