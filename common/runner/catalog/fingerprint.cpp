#include "runner/catalog/fingerprint.hpp"

#include <fmt/format.h>

#include <cctype>
#include <cstdint>

#include "runner/system/text.hpp"

namespace warpwise::runner {
namespace {

std::string text_of(const fs::path& file) { return plain_source(try_read_file(file).value_or("")); }

// FNV-1a, which unlike std::hash is the same everywhere.
std::string hash_of(const std::string& answer, const std::string& contract) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const std::string& text : {answer, contract}) {
    for (const unsigned char byte : join(split_lines(text), "\n")) {
      hash = (hash ^ byte) * 0x100000001B3;
    }
  }
  return fmt::format("{:016x}", hash);
}

std::string code_of(std::string_view source) {
  std::string code;
  const auto skip_past = [&](std::string_view end) {
    const std::size_t at = source.find(end, 2);
    source.remove_prefix(at == std::string_view::npos ? source.size() : at + end.size());
  };
  while (!source.empty()) {
    if (source.starts_with("//")) {
      skip_past("\n");
    } else if (source.starts_with("/*")) {
      skip_past("*/");
    } else {
      if (std::isspace(source[0] & 0xFF) == 0) code += source[0];
      source.remove_prefix(1);
    }
  }
  return code;
}

}  // namespace

std::string fingerprint(const Lesson& lesson, const std::string& answer) {
  return hash_of(answer, code_of(text_of(lesson.contract())));
}

bool is_fingerprint_of(const std::string& stored, const Lesson& lesson, const std::string& answer) {
  const std::string contract = text_of(lesson.contract()), code = code_of(contract);
  if (stored == hash_of(answer, code) || stored == hash_of(answer, contract)) return true;
  const std::string first = text_of(lesson.first_contract());
  return code_of(first) == code && stored == hash_of(answer, first);
}

}  // namespace warpwise::runner
