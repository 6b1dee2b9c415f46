#include "runner/judge/diagnostics.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "report/long_names.hpp"
#include "runner/system/text.hpp"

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
report::Location line_that_led_there(const std::string& trail, const std::string& source) {
  const std::size_t end = trail.find(" of " + source);
  if (end == std::string::npos) return {};
  const std::size_t start = trail.rfind(' ', end - 1) + 1;
  const std::string number = trail.substr(start, end - start);
  if (!is_digits(number)) return {};
  return {source, static_cast<int>(std::strtol(number.c_str(), nullptr, 10))};
}

// What ld quotes after `lead`, as in: undefined reference to `f(int)'
std::string quoted_after(const std::string& output, const std::string& lead) {
  const std::size_t at = output.find(lead + " `");
  if (at == std::string::npos) return "";
  const std::size_t start = at + lead.size() + 2;
  return output.substr(start, output.find('\'', start) - start);
}

}  // namespace

std::optional<report::Finding> first_compile_error(const std::string& output,
                                                   const std::string& source) {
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
      report::Finding finding{
          .kind = "compile-error",
          .message = report::shorten_templates(trim(line.substr(line.find(':', at + 1) + 1)))};
      if (contains(line, "calling a __host__ function")) {
        finding.message +=
            "\nCode on the device can call only functions that are marked __device__. That goes "
            "for an operator() or a lambda that you hand to a library, too.";
      }
      if (contains(line, R"("void" is incompatible with parameter of type "cudaError_t")")) {
        finding.message +=
            "\nA launch returns nothing, so it cannot go inside CUDA_CHECK. Launch first, then "
            "write CUDA_CHECK(cudaGetLastError());";
      }
      if (location.file != source) {
        const auto origin = line_that_led_there(output.substr(output.find(line)), source);
        if (!origin.file.empty()) finding.locations.push_back(origin);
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
  } else if (const auto twin = quoted_after(output, "multiple definition of"); !twin.empty()) {
    finding.message = fmt::format("{} is defined twice.", twin);
  } else {
    return std::nullopt;
  }
  return finding;
}

}  // namespace warpwise::runner
